// Package tests drives the whole program from outside: through HTTP and the command line.
package tests

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
