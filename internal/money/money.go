// Package money writes amounts that are counted in a currency's minor unit. Currencies are ISO 4217 codes, in upper case.
package money

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// These are ISO 4217's minor units. x/text has CLDR's, which count the rupiah and several others in whole units.
var unusualDecimals = map[int][]string{
	0: strings.Fields("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"),
	3: strings.Fields("BHD IQD JOD KWD LYD OMR TND"),
	4: strings.Fields("CLF UYW"),
}

// Any other currency goes by its code, so that no reader takes another dollar for the US one.
var symbols = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}

// Decimals is how many digits of an amount are a fraction of the currency's main unit.
func Decimals(currency string) int {
	for decimals, currencies := range unusualDecimals {
		if slices.Contains(currencies, currency) {
			return decimals
		}
	}
	return 2
}

// Format writes an amount for people: "$9", "€1,009.50" or "KWD 2.750".
func Format(amount int64, currency string, decimals int) string {
	unit := int64(math.Pow10(decimals))
	number := humanize.Comma(amount / unit)
	if fraction := amount % unit; fraction != 0 {
		number += fmt.Sprintf(".%0*d", decimals, fraction)
	}
	if symbol, known := symbols[currency]; known {
		return symbol + number
	}
	return currency + " " + number
}

// Plain writes an amount for a spreadsheet: "1009.50".
func Plain(amount int64, currency string) string {
	decimals := Decimals(currency)
	if decimals == 0 {
		return strconv.FormatInt(amount, 10)
	}
	unit := int64(math.Pow10(decimals))
	return fmt.Sprintf("%d.%0*d", amount/unit, decimals, amount%unit)
}
