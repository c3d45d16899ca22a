// Package admin tests the admin console.
package admin

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
