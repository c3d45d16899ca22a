package backup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terse/app/clicks"
	"terse/models"
)

// MoveTo copies a SQLite installation into an empty PostgreSQL database, in one transaction. It
// reports whether a server was running, whose later changes the copy then lacks.
func (s *Service) MoveTo(ctx context.Context, url string, progress func(table string, copied, total int64)) (serving bool, err error) {
	if s.db.Postgres() {
		return false, errors.New("copy moves SQLite to PostgreSQL, so leave DATABASE_URL unset and give the new database as --to")
	}
	if !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return false, errors.New("--to must begin with postgres://")
	}
	const connections = 6
	target, err := s.openAlike(ctx, models.Options{URL: url, Connections: connections})
	if err != nil {
		return false, fmt.Errorf("--to: %w", err)
	}
	serving = clicks.Serving(clicks.JournalRoot(s.dataDir))
	err = target.Write(ctx, func(tx *models.Tx) error {
		if err := refuseAccounts(tx); err != nil {
			return fmt.Errorf("--to: %w", err)
		}
		if err := tx.ReplaceWith(s.db, models.Copying{Progress: progress}); err != nil || !serving {
			return err
		}
		return skipAhead(tx, nil, DefaultMargin)
	})
	return serving, errors.Join(err, target.Close())
}
