// Package dashboard tests the dashboard's pages, forms and notices, with and without a browser.
package dashboard

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
