package analytics

import (
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"terse/internal/money"
	"terse/models"
)

// Revenue is an amount in minor units for each currency. Two currencies are never added together.
type Revenue map[string]int64

// Currencies lists them in the order of the alphabet.
func (r Revenue) Currencies() []string { return slices.Sorted(maps.Keys(r)) }

// Amounts writes each for people.
func (r Revenue) Amounts() (amounts []string) {
	for _, currency := range r.Currencies() {
		amounts = append(amounts, money.Format(r[currency], currency, money.Decimals(currency)))
	}
	return amounts
}

// String is the amounts side by side, such as "€12.50 and $30".
func (r Revenue) String() string { return english.WordSeries(r.Amounts(), "and") }

// Sales is some conversions, with what they brought.
type Sales struct {
	Conversions int64
	Revenue     Revenue
}

func (s *Sales) add(other Sales) {
	s.Conversions += other.Conversions
	for currency, amount := range other.Revenue {
		s.earn(currency, amount)
	}
}

func (s *Sales) count(c *models.Conversion) {
	if s.Conversions++; c.Currency != "" {
		s.earn(c.Currency, c.Amount)
	}
}

func (s *Sales) earn(currency string, amount int64) {
	if s.Revenue == nil {
		s.Revenue = Revenue{}
	}
	s.Revenue[currency] += amount
}

// salesBy is sales by name, or by link.
type salesBy[Key comparable] map[Key]Sales

func (by salesBy[Key]) add(key Key, more Sales) {
	sales := by[key]
	sales.add(more)
	by[key] = sales
}

func (by salesBy[Key]) count(key Key, c *models.Conversion) {
	sales := by[key]
	sales.count(c)
	by[key] = sales
}
