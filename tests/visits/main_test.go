// Package visits tests what a visitor gets: redirects, passwords, click limits, schedules, routing rules and the CDN.
package visits

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
