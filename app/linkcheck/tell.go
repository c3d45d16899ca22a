package linkcheck

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"terse/app/destination"
	"terse/app/notices"
	"terse/app/plans"
	"terse/models"
	"terse/paths"
)

const (
	namedLinks = 5
)

type death struct {
	LinkID                   int64
	Code, Outcome, Workspace string
	// Alternate is the dead address, unless that is the link's own destination.
	Alternate string
}

// TellOwners sends one notice for each workspace whose links have died since the last, so that a site that goes is not a flood.
func (s *Service) TellOwners(ctx context.Context) error {
	untold := func(db *gorm.DB) *gorm.DB { return dead(db, s.db.Now()).Where("p.told = FALSE") }
	var workspaces []int64
	if err := untold(s.db.Read(ctx)).Distinct().Pluck("p.workspace_id", &workspaces).Error; err != nil {
		return err
	}
	for _, workspaceID := range workspaces {
		err := s.db.Write(ctx, func(tx *models.Tx) error {
			plan, err := plans.Lock(tx, workspaceID)
			if err != nil {
				return err
			}
			due := func() *gorm.DB { return untold(tx.DB).Where("p.workspace_id = ?", workspaceID) }
			var first []death
			err = due().Select(`p.link_id, min(l.code) AS code, min(w.name) AS workspace`).Group("p.link_id").Order("p.link_id").
				Limit(namedLinks).Find(&first).Error
			if err != nil || len(first) == 0 {
				return err
			}
			var count int64
			if err := due().Distinct("p.link_id").Count(&count).Error; err != nil {
				return err
			}
			err = due().Select("p.outcome, CASE WHEN p.alternate = 0 THEN '' ELSE p.destination END AS alternate").
				Where("p.link_id = ?", first[0].LinkID).Order("p.alternate <> 0").Limit(1).Row().Scan(&first[0].Outcome, &first[0].Alternate)
			if err != nil {
				return err
			}
			err = tx.Exec("UPDATE watched_pages SET told = TRUE WHERE dead = TRUE AND link_id IN (?)", due().Select("p.link_id")).Error
			if err != nil {
				return err
			}
			return notices.Send(tx, obituary(plan.OwnerID, first, count))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func obituary(ownerID int64, first []death, count int64) models.Notice {
	if count == 1 {
		article, subject := "The", "It"
		if address, err := destination.Parse(first[0].Alternate); err == nil { // The notice may be mailed, and a path may be a secret.
			article, subject = "A", "The page on "+address.Host+" that a rule, the split or a fallback leads to"
		}
		return models.Notice{
			UserID: ownerID, Title: article + " destination of /" + first[0].Code + " seems to be dead", Path: paths.Link(first[0].LinkID),
			Body: fmt.Sprintf("%s has failed %d daily checks in a row. The last ended with “%s”. The link still sends visitors there.",
				subject, deadAfter, first[0].Outcome),
		}
	}
	var names []string
	for _, link := range first {
		names = append(names, "/"+link.Code)
	}
	if rest := count - int64(len(first)); rest > 0 {
		names = append(names, humanize.Comma(rest)+" more")
	}
	return models.Notice{
		UserID: ownerID, Title: "The destinations of " + humanize.Comma(count) + " links seem to be dead", Path: paths.DeadLinks,
		Body: fmt.Sprintf("They are %s, in the workspace “%s”. Each has failed %d daily checks in a row. The links still send visitors there.",
			english.WordSeries(names, "and"), first[0].Workspace, deadAfter),
	}
}
