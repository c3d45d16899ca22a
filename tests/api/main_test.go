// Package api tests the REST API for links, its keys and its rate limits.
package api

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
