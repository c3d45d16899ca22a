// Package accounts tests signing in, and an account's settings, data and deletion.
package accounts

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
