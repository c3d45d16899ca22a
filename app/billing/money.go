package billing

import (
	"slices"
	"strings"

	"terse/internal/money"
)

// These follow docs.stripe.com/currencies, which differs from ISO 4217. ISK and UGX have no
// fractions, but that page's special cases have Stripe count them in hundredths all the same.
var (
	zeroDecimal  = strings.Fields("bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf")
	threeDecimal = strings.Fields("bhd jod kwd omr tnd")
)

// Money is an amount as Stripe counts it: in the currency's smallest unit, with its code in lower case.
type Money struct {
	Amount   int64
	Currency string
}

// String writes it as "$9", "€9.50" or "KWD 2.750".
func (m Money) String() string {
	decimals := 2
	if slices.Contains(zeroDecimal, m.Currency) {
		decimals = 0
	} else if slices.Contains(threeDecimal, m.Currency) {
		decimals = 3
	}
	return money.Format(m.Amount, strings.ToUpper(m.Currency), decimals)
}
