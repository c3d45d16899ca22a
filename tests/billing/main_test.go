// Package billing tests tiers, quotas and paying through Stripe.
package billing

import (
	"os"
	"testing"

	"terse/tests/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
