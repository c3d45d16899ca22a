// Package importexport brings links, and YOURLS's log of clicks, in from files, and writes links out again.
//
// An upload is read once and stored as batches of rows. A worker on any node then imports each batch
// in one transaction with its record of progress, so a crash neither loses nor doubles a link.
package importexport

import (
	"context"
	"encoding/json"
	"time"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/links"
	"terse/app/ratelimit"
	"terse/internal/fault"
	"terse/models"
)

// The limits of one file.
const (
	MaxBytes = 50 << 20
	MaxRows  = 200_000
)

// A workspace keeps its last KeptImports, each for KeptDays after its last step.
const (
	KeptImports = 20
	KeptDays    = 7
)

// Service imports and exports links.
type Service struct {
	db       *models.DB
	accounts *accounts.Service
	links    *links.Service
	limits   *ratelimit.Service
	// dateOrder settles dates such as 1/10/2028.
	dateOrder string
	turns     *turns
}

// New returns the service.
func New(db *models.DB, accounts *accounts.Service, links *links.Service, limits *ratelimit.Service, dateOrder string) *Service {
	return &Service{db: db, accounts: accounts, links: links, limits: limits, dateOrder: dateOrder, turns: newTurns()}
}

// Import is a stored import with its layout.
type Import struct {
	models.Import
	Layout Layout
}

var errNotFound = fault.New(fault.NotFound, "There is no such import.")

func decodeImport(stored models.Import) (*Import, error) {
	found := &Import{Import: stored}
	return found, json.Unmarshal([]byte(stored.Layout), &found.Layout)
}

const shown = "workspace_id = ? AND status <> 'reading'"

// Get returns one of the workspace's imports.
func (s *Service) Get(ctx context.Context, actor access.Actor, id int64) (*Import, error) {
	if err := actor.Require(access.EditLinks); err != nil {
		return nil, err
	}
	var stored models.Import
	if err := s.db.Read(ctx).Where(shown, actor.WorkspaceID).Where("id = ?", id).Take(&stored).Error; models.Missing(err) {
		return nil, errNotFound
	} else if err != nil {
		return nil, err
	}
	return decodeImport(stored)
}

// List returns the workspace's imports, newest first.
func (s *Service) List(ctx context.Context, actor access.Actor) (found []models.Import, err error) {
	if err := actor.Require(access.EditLinks); err != nil {
		return found, err
	}
	err = s.db.Read(ctx).Omit("layout").Where(shown, actor.WorkspaceID).Order("id DESC").Find(&found).Error
	return found, err
}

// Stop discards an import that has not started, and ends one that is running. The links that it has made stay.
func (s *Service) Stop(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	if _, err := s.Get(ctx, actor, id); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if err := tx.Where("id = ? AND status = ?", id, models.ImportPreview).Delete(&models.Import{}).Error; err != nil {
			return err
		}
		return fail(tx, id, "It was stopped by hand.")
	})
}

// fail ends a running import, and drops the rows that it had not come to.
func fail(tx *models.Tx, id int64, reason string) error {
	ended := tx.Model(&models.Import{}).Where("id = ? AND status = ?", id, models.ImportRunning).
		Updates(map[string]any{"status": models.ImportFailed, "failure": reason})
	if ended.Error != nil || ended.RowsAffected == 0 {
		return ended.Error
	}
	return tx.Where("import_id = ? AND position >= (SELECT created + present + skipped FROM imports WHERE id = ?)", id, id).
		Delete(&models.ImportBatch{}).Error
}

// Prune deletes the imports that nothing has happened to for KeptDays.
func (s *Service) Prune(ctx context.Context) error {
	const idle = "status <> 'running' AND updated_at < ?"
	cutoff := s.db.Now().Add(-KeptDays * 24 * time.Hour)
	var ids []int64
	if err := s.db.Read(ctx).Model(&models.Import{}).Where(idle, cutoff).Pluck("id", &ids).Error; err != nil {
		return err
	}
	for _, id := range ids { // Each can hold a whole file, so each gets a transaction.
		if err := s.db.Write(ctx, func(tx *models.Tx) error { return tx.Where(idle, cutoff).Delete(&models.Import{ID: id}).Error }); err != nil {
			return err
		}
	}
	return nil
}
