// Package webhooks tests webhooks: their events, delivery and management.
package webhooks

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
