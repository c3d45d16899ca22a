package importexport

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/internal/fault"
	"terse/internal/lease"
	"terse/internal/panics"
	"terse/models"
)

const (
	// PollEvery is how often an idle node looks for an import.
	PollEvery = 250 * time.Millisecond
	// turnLength lets a small import pass a large one.
	turnLength  = time.Second
	maxFailures = 5
)

// The lease only saves work: each batch's transaction makes sure that it is the first.
var importLease = lease.Kind{Table: "imports", Key: "id", Until: "leased_until", Length: 6 * time.Second}

// A workspace's imports run in the order of their files, so that the first file gets a name that two want.
const free = `status = 'running' AND leased_until <= ? AND NOT EXISTS
	(SELECT 1 FROM imports earlier WHERE earlier.workspace_id = imports.workspace_id
	AND earlier.status = 'running' AND earlier.id < imports.id)`

// Work takes turns at the running imports until none is free.
func (s *Service) Work(ctx context.Context) error {
	for {
		if found, err := s.takeTurn(ctx, s.db.Read(ctx)); err != nil || !found {
			return err
		}
	}
}

// Finish works on a workspace's imports, beside any server that does, until this one has ended.
func (s *Service) Finish(ctx context.Context, actor access.Actor, id int64) (*Import, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, err
	}
	for {
		found, err := s.takeTurn(ctx, s.db.Read(ctx).Where("workspace_id = ?", actor.WorkspaceID))
		if err != nil {
			return nil, err
		}
		if imp, err := s.Get(ctx, actor, id); err != nil || imp.Status != models.ImportRunning {
			return imp, err
		}
		if !found {
			time.Sleep(PollEvery)
		}
	}
}

func (s *Service) takeTurn(ctx context.Context, among *gorm.DB) (found bool, err error) {
	var stored models.Import
	if err := among.Where(free, s.db.Now()).Order("leased_until").Limit(1).Find(&stored).Error; err != nil || stored.ID == 0 {
		return false, err
	}
	held, err := lease.Take(ctx, s.db, importLease, stored.ID)
	if held == nil {
		return true, err
	}
	stopRenewing := held.KeepRenewing(ctx) // A batch may wait on the reputation sources.
	// A panic counts as a failure, and must not keep the lease.
	err = panics.Catch(func() error { return s.runTurn(ctx, stored) })
	stopRenewing()

	ending := context.WithoutCancel(ctx)
	if refusal, refused := fault.As(err); refused {
		return true, s.db.Write(ending, func(tx *models.Tx) error { return fail(tx, stored.ID, refusal.Message) })
	}
	if errors.Is(err, errOvertaken) { // The lease is another worker's to give up.
		return true, nil
	}
	if err != nil && ctx.Err() == nil {
		// The lease is left to run out, which is the pause before the next try.
		return true, errors.Join(fmt.Errorf("import %d: %w", stored.ID, err), s.backOff(ending, stored, err))
	}
	return true, errors.Join(held.Release(ctx), ctx.Err())
}

// backOff counts a failure, and gives up on an import that keeps failing, which would hold up its workspace's others for good.
func (s *Service) backOff(ctx context.Context, stored models.Import, cause error) error {
	if models.Away(cause) {
		return nil
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if stored.Failures+1 >= maxFailures {
			return fail(tx, stored.ID, "Something went wrong on our side.")
		}
		return tx.Model(&stored).UpdateColumn("stumbles", gorm.Expr("stumbles + 1")).Error
	})
}

// runTurn returns a fault if the import must end.
func (s *Service) runTurn(ctx context.Context, stored models.Import) error {
	imp, err := decodeImport(stored)
	if err != nil {
		return err
	}
	actor, err := s.accounts.Importer(ctx, stored.UserID, stored.WorkspaceID)
	if err != nil {
		return err
	}
	reader, err := newRowReader(imp.Layout)
	for end := time.Now().Add(turnLength); err == nil && imp.Handled() < imp.Total && time.Now().Before(end); {
		err = s.importBatch(ctx, actor, imp, reader)
	}
	return err
}
