package money_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"terse/internal/money"
)

func TestAmountsFollowTheCurrencysMinorUnit(t *testing.T) {
	for currency, want := range map[string][2]string{
		"USD": {"$1,234.05", "1234.05"}, "JPY": {"¥123,405", "123405"}, "KWD": {"KWD 123.405", "123.405"}, "IDR": {"IDR 1,234.05", "1234.05"},
	} {
		require.Equal(t, want, [2]string{money.Format(123405, currency, money.Decimals(currency)), money.Plain(123405, currency)})
	}
}
