package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"terse/app/clicks"
	"terse/app/invalidation"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/models"
)

// DefaultMargin is how many codes, ids and feed positions are skipped after a restore, in case they were given out after the backup.
const DefaultMargin = 100_000_000

// Restore replaces the installation's records with a backup's, in one transaction. It refuses to
// overwrite any account unless told to.
func (s *Service) Restore(ctx context.Context, file string, overwrite bool, margin int64) error {
	if err := os.MkdirAll(s.dataDir, 0o700); err != nil {
		return err
	}
	err := withScratch(s.dataDir, func(scratch string) error {
		// Opening migrates, which must not touch the backup itself.
		if err := models.CopySQLite(ctx, file, filepath.Join(scratch, models.SQLiteFile)); err != nil {
			return fmt.Errorf("cannot read %s: %w", file, err)
		}
		saved, err := models.Open(ctx, models.Options{DataDir: scratch, Now: s.db.Now})
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", file, err)
		}
		return errors.Join(s.db.Write(ctx, func(tx *models.Tx) error { return replace(tx, saved, overwrite, margin) }), saved.Close())
	})
	if err != nil {
		return err
	}
	return s.setJournalsAside()
}

// AfterDump makes a database that was restored by PostgreSQL's own tools safe to serve.
func (s *Service) AfterDump(ctx context.Context, margin int64) error {
	if err := s.db.Write(ctx, func(tx *models.Tx) error { return startEpoch(tx, nil, margin) }); err != nil {
		return err
	}
	return s.setJournalsAside()
}

// widened grows a margin with the age of the restored records. Nothing remembers what an earlier restore
// of the same backup gave out, so a later one must start further on.
func widened(tx *models.Tx, margin int64) (int64, error) {
	const timePerCode = 10 * time.Millisecond
	for _, table := range []string{"links", "users"} {
		var newest []time.Time
		if err := tx.Table(table).Order("id DESC").Limit(1).Pluck("created_at", &newest).Error; err != nil {
			return 0, err
		}
		if len(newest) > 0 {
			return margin + int64(max(tx.NowFunc().Sub(newest[0]), 0)/timePerCode), nil
		}
	}
	return margin, nil
}

func replace(tx *models.Tx, saved *models.DB, overwrite bool, margin int64) error {
	if err := refuseAccounts(tx); err != nil && !overwrite {
		return fmt.Errorf("%w; add --overwrite to replace them with the backup's", err)
	}
	var counters []models.Counter
	if err := tx.Find(&counters).Error; err != nil {
		return err
	}
	if err := tx.ReplaceWith(saved, models.Copying{}); err != nil {
		return err
	}
	return startEpoch(tx, counters, margin)
}

func refuseAccounts(tx *models.Tx) error {
	var users, links int64
	// The anonymous pool's owner is nobody's account.
	people := tx.Model(&models.User{}).Where("email_key IS NOT NULL OR id IN (SELECT user_id FROM identities)")
	if err := errors.Join(people.Count(&users).Error, linkquery.All(tx.DB).Count(&links).Error); err != nil || users+links == 0 {
		return err
	}
	return fmt.Errorf("the database already has data (users: %d, links: %d)", users, links)
}

// startEpoch makes up for the rewind. A code in print must not go to a stranger, an answer in a
// cache must not outrank the database, and a session that was ended must not come back.
func startEpoch(tx *models.Tx, before []models.Counter, margin int64) error {
	margin, err := widened(tx, margin)
	if err != nil {
		return err
	}
	if err := skipAhead(tx, before, margin); err != nil {
		return err
	}
	position, err := tx.Advance(invalidation.Counter, 1)
	if err != nil {
		return err
	}
	everything := invalidation.Everything()
	everything.Position = position
	return errors.Join(
		tx.Create(&everything).Error,
		tx.Exec("DELETE FROM sessions").Error,
		tx.Exec("DELETE FROM login_links").Error,
		tx.Exec("DELETE FROM mailed_links").Error,
		tx.Exec("DELETE FROM passkey_challenges").Error,
		tx.Where("name = ?", models.EpochSecret).Delete(&models.Secret{}).Error,
	)
}

// skipAhead moves each counter past where it is and where it was before, by the margin.
func skipAhead(tx *models.Tx, before []models.Counter, margin int64) error {
	reached := map[string]int64{invalidation.Counter: 0}
	for length := 1; length <= slugs.MaxCodeLength; length++ {
		reached[slugs.CounterPrefix+strconv.Itoa(length)] = 0
	}
	for _, counter := range before {
		if _, skipped := reached[counter.Name]; skipped {
			reached[counter.Name] = counter.Value
		}
	}
	for name, earlier := range reached {
		value, err := tx.Advance(name, margin)
		if err == nil && value < earlier+margin {
			_, err = tx.Advance(name, earlier+margin-value)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(tx.SkipIDs("links", margin), tx.SkipIDs("workspaces", margin), tx.SkipIDs("users", margin))
}

// setJournalsAside keeps visits that were recorded against other records from being folded into these.
func (s *Service) setJournalsAside() error {
	backlogs, err := clicks.Abandoned(clicks.JournalRoot(s.dataDir))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, backlog := range backlogs {
		err = errors.Join(err, backlog.MoveTo(filepath.Join(s.dataDir, "journal-before-restore")))
	}
	return err
}
