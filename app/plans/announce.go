package plans

import (
	"fmt"
	"strings"
	"time"

	"terse/models"
	"terse/paths"
)

// Announce tells a user who was on the tier from that their tier, or else their own limit, has changed.
// It is the last thing that the transaction does to them, so that the figures are those of the result.
func (s *Service) Announce(tx *models.Tx, userID int64, from models.Tier) error {
	plan, err := loadPlan(tx.DB, tx.DB, userID)
	if err != nil {
		return err
	}
	sentences, err := Change{OwnerID: userID, From: from, To: plan.Tier, At: s.db.Now()}.Consequences(tx.DB)
	if err != nil {
		return err
	}
	title := "You are now on the " + plan.Tier.Name + " tier"
	if plan.Tier.ID == from.ID {
		title = "Your limit of live links is now " + LinksLimit.Format(plan.Limit)
	}
	body := strings.TrimSpace("Your links keep their addresses and their clicks. " + strings.Join(sentences, " "))
	return tx.Create(&models.Notice{UserID: userID, Title: title, Body: body, Path: paths.Upgrade}).Error
}

// announceLowering tells everyone on a tier that it gives less. It is one statement however many they are, so it has no one's figures.
func announceLowering(tx *models.Tx, before, after models.Tier, now time.Time) error {
	var sentences []string
	for _, limit := range Limits {
		if limit.lowered(before, after) {
			sentences = append(sentences, limit.difference(before, after)+".")
		}
	}
	if len(sentences) == 0 {
		return nil
	}
	if end := after.LifetimeEnd(now); end != nil && after.LifetimeDays != before.LifetimeDays {
		sentences = append(sentences, fmt.Sprintf("Links with no earlier end will stop working on %s.", spell(*end)))
	}
	if after.DetailDays < before.DetailDays {
		sentences = append(sentences, fmt.Sprintf("Older click detail will be erased for good on %s. Totals stay.", spell(holdEnd(now))))
	}
	return tx.Exec(`INSERT INTO notices (user_id, title, body, path, created_at)
		SELECT id, ?, ?, ?, ? FROM users WHERE tier_id = ? AND id <> ?`,
		"The "+after.Name+" tier has lower limits", strings.Join(sentences, " "), paths.Upgrade, now, after.ID, models.PoolOwnerID).Error
}
