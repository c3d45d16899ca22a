// Package analytics tests counting clicks and reporting them, from the journal to the page.
package analytics

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
