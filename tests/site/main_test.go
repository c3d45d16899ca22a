// Package site tests what an operator sets for the whole installation: its look, its terms, and who may sign up.
package site

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
