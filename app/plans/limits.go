package plans

import (
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"terse/internal/fault"
	"terse/models"
)

// Unlimited is the highest count that a limit can have, and is shown as no limit at all.
const Unlimited = 1_000_000_000

const maxDays = 36_500

// TierChanges lists the limits to set. A nil field keeps its value.
type TierChanges struct {
	Links *int
	// Days is 0 for links that never expire.
	Days                       *int
	Rate                       *int
	DetailDays                 *int
	Members, Domains, Webhooks *int
	Listed                     *bool
	// Price is the id of a price in Stripe, or empty for none.
	Price *string
	// PriceText is shown in place of a price from Stripe, or empty for none.
	PriceText *string
}

// Limit is one of a tier's numbers.
type Limit struct {
	// Field is its name in forms and in the API.
	Field, Label, Hint string
	least, most        int
	// endless is the value that stands for no limit, and word is how that is written, if it has one.
	endless int
	word    string
	stored  func(*models.Tier) *int
	edited  func(*TierChanges) **int
}

// LinksLimit is the one limit that a user can have apart from their tier.
var LinksLimit = Limit{
	Field: "links", Label: "Live links", Hint: "For each user, or on the anonymous tier for each address and day. A number, or “unlimited”.",
	most: Unlimited, endless: Unlimited, word: "unlimited",
	stored: func(t *models.Tier) *int { return &t.MaxLinks }, edited: func(c *TierChanges) **int { return &c.Links },
}

// Limits is every limit of a tier. The checks, the console's table and form, and the audit log all come from it.
var Limits = []Limit{
	LinksLimit,
	{
		Field: "days", Label: "Days until expiry", Hint: "A number, or “never”. Live links get a new lifetime from today.",
		most: maxDays, word: "never",
		stored: func(t *models.Tier) *int { return &t.LifetimeDays }, edited: func(c *TierChanges) **int { return &c.Days },
	},
	{
		Field: "rate", Label: "Creates in 30 seconds", Hint: "A number, or “unlimited”.",
		least: 1, most: Unlimited, endless: Unlimited, word: "unlimited",
		stored: func(t *models.Tier) *int { return &t.CreateRate }, edited: func(c *TierChanges) **int { return &c.Rate },
	},
	{
		Field: "detail_days", Label: "Days of click detail",
		Hint: "Older breakdowns are erased for good, 30 days after you lower this. Totals stay.", most: maxDays,
		stored: func(t *models.Tier) *int { return &t.DetailDays }, edited: func(c *TierChanges) **int { return &c.DetailDays },
	},
	{
		Field: "members", Label: "Members", Hint: "In each workspace, counting its owner.",
		least: 1, most: Unlimited, endless: Unlimited, word: "unlimited",
		stored: func(t *models.Tier) *int { return &t.MaxMembers }, edited: func(c *TierChanges) **int { return &c.Members },
	},
	{
		Field: "domains", Label: "Custom domains", Hint: "For each workspace.", most: Unlimited, endless: Unlimited, word: "unlimited",
		stored: func(t *models.Tier) *int { return &t.MaxDomains }, edited: func(c *TierChanges) **int { return &c.Domains },
	},
	{
		Field: "webhooks", Label: "Webhooks", Hint: "For each workspace.", most: Unlimited, endless: Unlimited, word: "unlimited",
		stored: func(t *models.Tier) *int { return &t.MaxWebhooks }, edited: func(c *TierChanges) **int { return &c.Webhooks },
	},
}

// Of writes a tier's value of the limit.
func (l Limit) Of(tier models.Tier) string { return l.Format(*l.stored(&tier)) }

func (l Limit) difference(before, after models.Tier) string {
	return l.Label + ": " + l.Of(before) + " → " + l.Of(after)
}

func (l Limit) lowered(before, after models.Tier) bool {
	from, to := *l.stored(&before), *l.stored(&after)
	if l.word != "" && (from == l.endless || to == l.endless) {
		return to != l.endless
	}
	return to < from
}

// Format writes a value as Parse reads it.
func (l Limit) Format(value int) string {
	if l.word != "" && value == l.endless {
		return l.word
	}
	return humanize.Comma(int64(value))
}

// Parse reads a whole number, which may have commas between its thousands, or the word for no limit.
func (l Limit) Parse(typed string) (int, error) {
	typed = strings.TrimSpace(typed)
	if l.word != "" && strings.EqualFold(typed, l.word) {
		return l.endless, nil
	}
	value, err := strconv.Atoi(strings.ReplaceAll(typed, ",", ""))
	if err != nil || (strings.Contains(typed, ",") && humanize.Comma(int64(value)) != typed) {
		return 0, l.outOfRange()
	}
	return value, l.Check(value)
}

// Check refuses a value that the limit cannot have.
func (l Limit) Check(value int) error {
	if value < l.least || value > l.most {
		return l.outOfRange()
	}
	return nil
}

func (l Limit) outOfRange() error {
	return fault.New(fault.Invalid, "%s must be from %d to %s, as a whole number.",
		l.Label, l.least, humanize.Comma(int64(l.most))).On(l.Field)
}

// ParseChanges reads the limits from a form. A field that gives nil keeps its value.
func ParseChanges(typed func(field string) *string) (changes TierChanges, err error) {
	for _, limit := range Limits {
		text := typed(limit.Field)
		if text == nil {
			continue
		}
		value, err := limit.Parse(*text)
		if err != nil {
			return changes, err
		}
		*limit.edited(&changes) = &value
	}
	return changes, nil
}

func (c TierChanges) applied(tier models.Tier) (models.Tier, error) {
	for _, limit := range Limits {
		// A tier's own value always passes, such as the anonymous tier's 0 members.
		if value := *limit.edited(&c); value != nil && *value != *limit.stored(&tier) {
			if err := limit.Check(*value); err != nil {
				return tier, err
			}
			*limit.stored(&tier) = *value
		}
	}
	if c.Listed != nil {
		tier.Listed = *c.Listed
	}
	if tier.Listed && tier.Name == models.AnonymousTier {
		return tier, fault.New(fault.Invalid, "The anonymous tier cannot be public, since no account can be on it.").On("listed")
	}
	return c.priced(tier)
}

// differences words what has changed, such as "Live links: 10 → 25".
func differences(before, after models.Tier) (lines []string) {
	for _, limit := range Limits {
		if limit.Of(before) != limit.Of(after) {
			lines = append(lines, limit.difference(before, after))
		}
	}
	if before.Listed != after.Listed {
		answer := map[bool]string{true: "yes", false: "no"}
		lines = append(lines, "Public: "+answer[before.Listed]+" → "+answer[after.Listed])
	}
	return append(lines, priceDifferences(before, after)...)
}
