// Package links tests making and organising links: aliases, destinations, tags, QR codes, UTM parameters and link checks.
package links

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
