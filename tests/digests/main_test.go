// Package digests tests the weekly and monthly mail of a workspace's figures.
package digests

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
