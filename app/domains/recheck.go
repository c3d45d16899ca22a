package domains

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terse/app/destination"
	"terse/app/reputation"
	"terse/models"
)

const recheckEvery = 24 * time.Hour

// RecheckDue clears the destinations of verified domains that a reputation source has since listed.
func (s *Service) RecheckDue(ctx context.Context) error {
	var due []*models.Domain
	now := s.db.Now()
	err := s.db.Read(ctx).Where("host_id IS NOT NULL AND check_at <= ? AND (root_url <> '' OR not_found_url <> '')", now).
		Order("check_at").Limit(checksPerRun).Find(&due).Error
	if err != nil {
		return err
	}
	for _, domain := range due {
		err := errors.Join(s.recheck(ctx, domain, "root_", domain.Root.URL), s.recheck(ctx, domain, "not_found_", domain.NotFound.URL))
		if errors.Is(err, reputation.ErrBudgetSpent) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := s.checkNextAt(ctx, domain, now.Add(recheckEvery)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) recheck(ctx context.Context, domain *models.Domain, prefix, saved string) error {
	if saved == "" {
		return nil
	}
	url, err := destination.Parse(saved)
	if err != nil {
		return err
	}
	if listed, err := s.gate.Listed(ctx, url); !listed {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		cleared := tx.Model(&models.Domain{}).Where("id = ? AND "+prefix+"url = ?", domain.ID, saved).
			Updates(columnsOf(prefix, models.DomainDestination{}))
		if cleared.RowsAffected == 0 { // Its owner has just changed it.
			return cleared.Error
		}
		return s.announce(ctx, tx, domain, models.Notice{
			Title: "A destination of " + domain.Host + " was removed",
			Body:  fmt.Sprintf("An automatic safety check no longer accepts %s, so visitors are not sent there.", saved),
		})
	})
}
