// Package backup saves, restores and moves whole installations. A backup is a SQLite file,
// whichever database it came from.
package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"terse/models"
)

const (
	rotatedPattern = "terse-*Z.db"
	rotatedLayout  = "terse-20060102T150405Z.db"
)

// visitorTables stay out of backups, so that erasing a day's key really ends it.
var visitorTables = []string{"visitor_keys", "visitors"}

// Service works on one installation.
type Service struct {
	db      *models.DB
	dataDir string
}

// New returns the service.
func New(db *models.DB, dataDir string) *Service {
	return &Service{db: db, dataDir: dataDir}
}

// Save writes a consistent backup, which only its owner can read, to a file that must not exist.
func (s *Service) Save(ctx context.Context, file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s exists; choose another name, or delete it first", file)
	}
	// The file gets its name only once it is whole.
	return withScratch(filepath.Dir(file), func(scratch string) error {
		whole := filepath.Join(scratch, models.SQLiteFile)
		if err := s.saveAs(ctx, whole); err != nil {
			return err
		}
		saved, err := os.OpenFile(whole, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(saved.Chmod(0o600), saved.Sync(), saved.Close()); err != nil {
			return err
		}
		return os.Rename(whole, file)
	})
}

func (s *Service) saveAs(ctx context.Context, file string) error {
	if !s.db.Postgres() {
		return models.CopySQLite(ctx, filepath.Join(s.dataDir, models.SQLiteFile), file, visitorTables...)
	}
	return withScratch(filepath.Dir(file), func(scratch string) error {
		copied, err := s.openAlike(ctx, models.Options{DataDir: scratch})
		if err != nil {
			return err
		}
		err = copied.Write(ctx, func(tx *models.Tx) error { return tx.ReplaceWith(s.db, models.Copying{Omit: visitorTables}) })
		if err := errors.Join(err, copied.Close()); err != nil {
			return err
		}
		return models.CopySQLite(ctx, filepath.Join(scratch, models.SQLiteFile), file)
	})
}

// openAlike opens a database to copy into, at the schema that this one has.
func (s *Service) openAlike(ctx context.Context, options models.Options) (*models.DB, error) {
	version, err := s.db.SchemaVersion(ctx)
	if err != nil {
		return nil, err
	}
	options.Now, options.Schema = s.db.Now, models.SchemaAt(version)
	return models.Open(ctx, options)
}

// Rotate saves a backup named after the time into a folder, and keeps only the newest of those.
func (s *Service) Rotate(ctx context.Context, folder string, kept int) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if err := s.Save(ctx, filepath.Join(folder, s.db.Now().Format(rotatedLayout))); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) {
		if ours, _ := filepath.Match(rotatedPattern, entry.Name()); !ours {
			continue
		}
		if kept--; kept < 0 {
			err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

// Rehearse writes a backup into a folder and deletes it again, so that it displaces none. It returns the size in bytes.
func (s *Service) Rehearse(ctx context.Context, folder string) (size int64, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return 0, err
	}
	err = withScratch(folder, func(scratch string) error {
		file := filepath.Join(scratch, models.SQLiteFile)
		if err := s.saveAs(ctx, file); err != nil {
			return err
		}
		saved, err := os.Stat(file)
		if err == nil {
			size = saved.Size()
		}
		return err
	})
	return size, err
}

// Close closes the database, for a service that has one to itself.
func (s *Service) Close() error { return s.db.Close() }
