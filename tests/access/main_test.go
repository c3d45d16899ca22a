// Package access calls the services with no HTTP in between, as a new way into Terse would.
package access

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
