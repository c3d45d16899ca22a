// Package moderation tests reports, blocks, appeals and reputation services.
package moderation

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
