package server

import (
	"context"
	"time"

	"terse/app/backup"
	"terse/app/config"
	"terse/app/redirect"
	"terse/jobs"
	"terse/models"
)

// Backups returns the service that saves, restores and moves this installation.
func (s *Server) Backups() *backup.Service { return backup.New(s.DB, s.Config.DataDir) }

// OpenBackups is Backups on the database as it is. It builds no other service, since those need the newest schema.
func OpenBackups(ctx context.Context, cfg *config.Config, now func() time.Time) (*backup.Service, error) {
	db, err := openDatabase(ctx, cfg, now, models.KeepSchema)
	return backup.New(db, cfg.DataDir), err
}

// operations lists the jobs that an operator turns on.
func (s *Server) operations() (list []jobs.Job) {
	cfg := s.Config
	if cfg.BackupDir != "" {
		list = append(list, jobs.Job{Name: "save a backup", Every: time.Hour, Run: func(ctx context.Context) error {
			return s.Backups().Rotate(ctx, cfg.BackupDir, cfg.BackupsKept)
		}})
	}
	if cfg.CloudflareZone != "" {
		list = append(list, jobs.Job{Name: "purge the CDN", Every: 2 * time.Second, Run: redirect.NewCDNPurger(s.DB, cfg).Purge})
	}
	return list
}
