// Package operations tests running Terse: commands, backups, outages, clusters, and upgrades from a release's data.
package operations

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
