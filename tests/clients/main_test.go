// Package clients tests what lets other programs in: the APIs of Shlink and YOURLS, MCP, CORS and the Connect page.
package clients

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
