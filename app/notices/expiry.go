package notices

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

const (
	warnAhead = 3 * day
	// gatherAhead takes the next day's links into the same warning, so that an owner gets about one a day at most.
	gatherAhead = warnAhead + day
	// briefDays is the life below which a link's end is no news to its owner.
	briefDays  = 7
	namedLinks = 5
)

// unwarned selects the links l, of the workspaces w, that end soon and whose owner has not heard of that end.
func unwarned(db *gorm.DB, now time.Time, ahead time.Duration) *gorm.DB {
	return linkquery.WithWorkspaces(db).
		Where(linkquery.EndsBetween(now, now.Add(ahead))).Where("l.holds_slot = TRUE AND w.owner_id <> ?", models.PoolOwnerID).
		Where("NOT EXISTS (SELECT 1 FROM expiry_warnings x WHERE x.link_id = l.id AND x.expires_at = l.expires_at)")
}

// WarnOfExpiry tells each owner, in one notice, of the links that are about to expire.
func (s *Service) WarnOfExpiry(ctx context.Context) error {
	now := s.db.Now()
	var workspaces []int64
	if err := unwarned(s.db.Read(ctx), now, warnAhead).Group("w.owner_id").Pluck("min(w.id)", &workspaces).Error; err != nil {
		return err
	}
	for _, workspaceID := range workspaces {
		if err := s.db.Write(ctx, func(tx *models.Tx) error { return warn(tx, workspaceID, now) }); err != nil {
			return err
		}
	}
	return nil
}

func warn(tx *models.Tx, workspaceID int64, now time.Time) error {
	plan, err := plans.Lock(tx, workspaceID)
	if err != nil {
		return err
	}
	due := func(ahead time.Duration) *gorm.DB {
		return unwarned(tx.DB, now, ahead).Where("w.owner_id = ?", plan.OwnerID)
	}
	var ending []models.Link
	err = due(gatherAhead).Select("l.id, l.code, l.created_at, l.expires_at, l.control").Order("l.expires_at, l.id").Find(&ending).Error
	if err != nil {
		return err
	}
	briefTier := 0 < plan.Tier.LifetimeDays && plan.Tier.LifetimeDays < briefDays
	ending = slices.DeleteFunc(ending, func(link models.Link) bool {
		// Renewing a link that is on its fallback would open its destination again.
		return briefTier || link.End().Before(*link.ExpiresAt) || link.ExpiresAt.Sub(link.CreatedAt).Round(time.Hour) < briefDays*day
	})
	if len(ending) == 0 || ending[0].ExpiresAt.After(now.Add(warnAhead)) {
		return markWarned(tx, due(warnAhead)) // Only brief links are due, and they need not be looked at again.
	}
	if err := markWarned(tx, due(gatherAhead)); err != nil {
		return err
	}
	advice := "Renew those that you want to keep."
	if len(ending) == 1 {
		advice = "Renew it to keep it."
	}
	if err := plan.CheckWithinQuota(tx, now); fault.Is(err, fault.QuotaExceeded) {
		advice = "Renewing is refused while you are over your limit. " + err.Error()
	} else if err != nil {
		return err
	}
	return Send(tx, warning(plan.OwnerID, ending, advice))
}

func markWarned(tx *models.Tx, links *gorm.DB) error {
	return tx.Exec("INSERT INTO expiry_warnings (link_id, expires_at) ? ON CONFLICT (link_id) DO UPDATE SET expires_at = excluded.expires_at",
		links.Select("l.id, l.expires_at")).Error
}

func warning(ownerID int64, ending []models.Link, advice string) models.Notice {
	first := ending[0]
	when := first.ExpiresAt.UTC().Format("2 January at 15:04 MST")
	if len(ending) == 1 {
		return models.Notice{UserID: ownerID, Title: "Your link /" + first.Code + " expires soon",
			Body: "It stops working on " + when + ". " + advice, Path: paths.Link(first.ID)}
	}
	var names []string
	for _, link := range ending[:min(len(ending), namedLinks)] {
		names = append(names, "/"+link.Code)
	}
	if rest := len(ending) - namedLinks; rest > 0 {
		names = append(names, fmt.Sprintf("%d more", rest))
	}
	return models.Notice{UserID: ownerID, Title: english.Plural(len(ending), "link", "") + " of yours expire soon", Path: paths.Links,
		Body: fmt.Sprintf("They are %s. The first stops working on %s. %s", english.WordSeries(names, "and"), when, advice)}
}
