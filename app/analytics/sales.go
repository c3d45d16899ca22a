package analytics

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"terse/app/clicks"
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

// String is the amounts side by side, such as "€12.50 + $30".
func (r Revenue) String() string { return strings.Join(r.Amounts(), " + ") }

// Sales is some conversions, with what they brought.
type Sales struct {
	Conversions int64
	Revenue     Revenue
}

func (s *Sales) add(other Sales) {
	s.Conversions += other.Conversions
	for currency, amount := range other.Revenue {
		if s.Revenue == nil {
			s.Revenue = Revenue{}
		}
		s.Revenue[currency] += amount
	}
}

// salesBy is sales by name, or by link.
type salesBy[Key comparable] map[Key]Sales

func (by salesBy[Key]) add(key Key, more Sales) {
	sales := by[key]
	sales.add(more)
	by[key] = sales
}

// ledger is a period's conversions, by the time at which they were posted.
type ledger struct {
	total      Sales
	series     []Sales
	links      salesBy[int64]
	events     salesBy[string]
	breakdowns [clicks.Dimensions]salesBy[string]
}

func (s *source) ledger(period Period) (*ledger, error) {
	l := &ledger{series: make([]Sales, len(period.edges)-1), links: salesBy[int64]{}, events: salesBy[string]{}}
	for dimension := range l.breakdowns {
		l.breakdowns[dimension] = salesBy[string]{}
	}
	query := s.view.Model(&models.Conversion{}).Select("link_id, clicked_at, profile, event, amount, currency, created_at").
		Where("workspace_id = ? AND created_at >= ? AND created_at < ?", s.workspaceID, period.edges[0].UTC(), period.edges[len(l.series)].UTC())
	if len(s.links) == 1 {
		query = query.Where("link_id = ?", s.links[0])
	}
	var c models.Conversion
	return l, models.EachRow(query, func() error {
		if !s.has(c.LinkID) {
			return nil
		}
		profile, known := s.profileOf(&c)
		if s.filter.OfClicks() && (!known || !s.filter.keepsProfile(&profile)) {
			return nil
		}
		one := Sales{Conversions: 1}
		if c.Currency != "" {
			one.Revenue = Revenue{c.Currency: c.Amount}
		}
		l.total.add(one)
		l.series[period.bucket(c.CreatedAt)].add(one)
		l.links.add(c.LinkID, one)
		l.events.add(c.Event, one)
		for dimension, name := range profile {
			if name = cmp.Or(name, clicks.DefaultProfile[dimension]); !known {
				name = Earlier
			}
			l.breakdowns[dimension].add(name, one)
		}
		return nil
	}, &c.LinkID, &c.ClickedAt, &c.Profile, &c.Event, &c.Amount, &c.Currency, &c.CreatedAt)
}

func (s *source) profileOf(conversion *models.Conversion) (profile clicks.Profile, known bool) {
	known = conversion.Profile != nil && clicks.DayOf(time.UnixMilli(conversion.ClickedAt)) >= s.firstDetailedDay &&
		json.Unmarshal([]byte(*conversion.Profile), &profile) == nil
	return profile, known
}
