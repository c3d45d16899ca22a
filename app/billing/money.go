package billing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// These follow docs.stripe.com/currencies, which differs from ISO 4217. ISK and UGX have no
// fractions, but that page's special cases have Stripe count them in hundredths all the same.
var (
	zeroDecimal  = strings.Fields("bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf")
	threeDecimal = strings.Fields("bhd jod kwd omr tnd")
)

// Any other currency goes by its code, so that no reader takes another dollar for the US one.
var symbols = map[string]string{"usd": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹"}

// Money is an amount as Stripe counts it: in the currency's smallest unit, with its code in lower case.
type Money struct {
	Amount   int64
	Currency string
}

// String writes it as "$9", "€9.50" or "KWD 2.750".
func (m Money) String() string {
	decimals, unit := 2, int64(100)
	if slices.Contains(zeroDecimal, m.Currency) {
		decimals, unit = 0, 1
	} else if slices.Contains(threeDecimal, m.Currency) {
		decimals, unit = 3, 1000
	}
	number := humanize.Comma(m.Amount / unit)
	if fraction := m.Amount % unit; fraction != 0 {
		number += fmt.Sprintf(".%0*d", decimals, fraction)
	}
	if symbol, known := symbols[m.Currency]; known {
		return symbol + number
	}
	return strings.ToUpper(m.Currency) + " " + number
}
