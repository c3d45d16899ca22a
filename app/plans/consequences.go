package plans

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/internal/dates"
	"terse/internal/text"
	"terse/models"
)

// Change is an owner's move between tiers, which is ahead or has just been made.
type Change struct {
	OwnerID  int64
	From, To models.Tier
	At       time.Time
	// WorkspaceID narrows it to a workspace that has come to the owner from someone on the tier From.
	WorkspaceID int64
}

// Consequences words what the change does to what the owner has, with the figures. It is empty if nothing is touched.
func (c Change) Consequences(db *gorm.DB) (sentences []string, err error) {
	for _, describe := range []func(*gorm.DB) (string, error){c.links, c.domains, c.members, c.webhooks, c.detail} {
		sentence, err := describe(db)
		if err != nil {
			return nil, err
		}
		if sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	return sentences, nil
}

func (c Change) workspaces(db *gorm.DB) *gorm.DB {
	if c.WorkspaceID != 0 {
		return ownedWorkspaces(db, c.OwnerID).Where("id = ?", c.WorkspaceID)
	}
	return ownedWorkspaces(db, c.OwnerID)
}

func (c Change) links(db *gorm.DB) (string, error) {
	var owner models.User
	if err := db.Select("link_limit").Where("id = ?", c.OwnerID).Take(&owner).Error; err != nil {
		return "", err
	}
	limit := int64(c.To.MaxLinks)
	if owner.LinkLimit != nil {
		limit = int64(*owner.LinkLimit)
	}
	var live, ending int64
	if err := linkquery.OwnedBy(db, c.OwnerID).Where(linkquery.Live(c.At)).Count(&live).Error; err != nil {
		return "", err
	}
	var sentences []string
	renewal := " unless you renew them"
	if live > limit {
		renewal = ""
		sentences = append(sentences, fmt.Sprintf("You have %s, which is %s over the limit of %s. While over it, you can make and renew none.",
			text.Count(live, "live link"), humanize.Comma(live-limit), humanize.Comma(limit)))
	}
	if end := c.To.LifetimeEnd(c.At); end != nil && c.To.LifetimeDays != c.From.LifetimeDays {
		err := linkquery.InWorkspaces(db, c.workspaces(db)).Where(linkquery.Live(c.At)).
			Where("requested_expiry IS NULL OR requested_expiry > ?", *end).Count(&ending).Error
		if err != nil {
			return "", err
		}
		if ending > 0 {
			sentences = append(sentences, fmt.Sprintf("%s will stop working on %s%s.", text.Count(ending, "link"), spell(*end), renewal))
		}
	}
	return strings.Join(sentences, " "), nil
}

// crowded counts a table's rows in those workspaces that have more than they may.
func (c Change) crowded(db *gorm.DB, table string, allowed int) (rows int64, err error) {
	each := db.Table(table).Select("count(*) AS held").Where("workspace_id IN (?)", c.workspaces(db)).
		Group("workspace_id").Having("count(*) > ?", allowed)
	err = db.Table("(?) AS crowded", each).Select("CAST(coalesce(sum(held), 0) AS BIGINT)").Scan(&rows).Error
	return rows, err
}

func (c Change) domains(db *gorm.DB) (string, error) {
	domains, err := c.crowded(db, "domains", c.To.MaxDomains)
	switch {
	case domains == 0:
		return "", err
	case c.To.MaxDomains == 0:
		return fmt.Sprintf("Links on your %s keep working, but no new ones can be made there.", text.Count(domains, "custom domain")), nil
	}
	return fmt.Sprintf("You keep %s in workspaces that are over the limit of %d, and can add none there.",
		text.Count(domains, "custom domain"), c.To.MaxDomains), nil
}

func (c Change) members(db *gorm.DB) (string, error) {
	members, err := c.crowded(db, "members", c.To.MaxMembers-1)
	if members == 0 {
		return "", err
	}
	return fmt.Sprintf("You keep %s in workspaces that are over the limit of %s, and nobody more can join those.",
		text.Count(members, "member"), english.Plural(c.To.MaxMembers, "person", "people")), nil
}

func (c Change) webhooks(db *gorm.DB) (string, error) {
	if (c.From.MaxWebhooks == 0) == (c.To.MaxWebhooks == 0) {
		return "", nil
	}
	var on []models.Webhook
	if err := db.Select("url").Where("workspace_id IN (?) AND disabled_reason = ''", c.workspaces(db)).Find(&on).Error; len(on) == 0 {
		return "", err
	}
	hosts := make([]string, len(on))
	for i, webhook := range on {
		hosts[i] = webhook.Host()
	}
	slices.Sort(hosts)
	state := "Sending again"
	if c.To.MaxWebhooks == 0 {
		state = "Paused, with no events kept meanwhile"
	}
	return fmt.Sprintf("%s: %s, to %s.", state, text.Count(int64(len(on)), "webhook"), english.WordSeries(slices.Compact(hosts), "and")), nil
}

func (c Change) detail(db *gorm.DB) (string, error) {
	if c.To.DetailDays >= c.From.DetailDays {
		return "", nil
	}
	erasure := holdEnd(c.At)
	var days []models.ClickDay
	err := db.Table(string(models.WorkspaceDays)).Select("series").Where("id IN (?) AND detail IS NOT NULL", c.workspaces(db)).
		Where("day >= ? AND day < ?", FirstDetailedDay(c.From.DetailDays, c.At), FirstDetailedDay(c.To.DetailDays, erasure)).Find(&days).Error
	var erased int64
	for _, day := range days {
		series, _ := clicks.DecodeSeries(day.Series) // A damaged day must not hold up a change of tier.
		for _, slot := range series {
			erased += slot.Clicks
		}
	}
	sentence := fmt.Sprintf("Click detail older than %s, such as countries and referrers, will be erased for good on %s.",
		text.Count(int64(c.To.DetailDays), "day"), spell(erasure))
	if erased > 0 {
		sentence += " So far that is the detail of " + text.Count(erased, "click") + "."
	}
	return sentence + " Totals stay.", err
}

func spell(at time.Time) string { return at.UTC().Format(dates.LongTime) }
