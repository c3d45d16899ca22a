// Package teams tests shared workspaces: roles, invitations and ownership.
package teams

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
