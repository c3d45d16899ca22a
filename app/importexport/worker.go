package transfer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"gorm.io/gorm"

	"terse/app/accounts"
	"terse/app/fault"
	"terse/app/panics"
	"terse/models"
)

const (
	// PollEvery is how often an idle node looks for an import.
	PollEvery = 250 * time.Millisecond
	// lease is how long a killed worker's import waits for another. It only saves work: each batch's
	// transaction makes sure that it is the first.
	lease = 6 * time.Second
	// turnLength lets a small import pass a large one.
	turnLength  = time.Second
	maxStumbles = 5
)

// A workspace's imports run in the order of their files, so that the first file gets a name that two want.
const free = `status = 'running' AND leased_until <= ? AND NOT EXISTS
	(SELECT 1 FROM imports earlier WHERE earlier.workspace_id = imports.workspace_id AND earlier.status = 'running' AND earlier.id < imports.id)`

// Work takes turns at the running imports until none is free.
func (s *Service) Work(ctx context.Context) error {
	for {
		if found, err := s.takeTurn(ctx, s.db.Read(ctx)); err != nil || !found {
			return err
		}
	}
}

// Finish works on a workspace's imports, beside any server that does, until this one has ended.
func (s *Service) Finish(ctx context.Context, actor accounts.Actor, id int64) (*Import, error) {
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
	if mine, err := s.setLease(ctx, stored.ID, lease, "leased_until <= ?", s.db.Now()); err != nil || !mine {
		return true, err
	}
	stopRenewing := s.keepLease(ctx, stored.ID)
	err = panics.Catch(func() error { return s.runTurn(ctx, stored) }) // A panic counts as a stumble, and must not keep the lease.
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
		return true, errors.Join(fmt.Errorf("import %d: %w", stored.ID, err), s.stumble(ending, stored, err))
	}
	_, err = s.setLease(ending, stored.ID, 0, "TRUE")
	return true, errors.Join(err, ctx.Err())
}

func (s *Service) setLease(ctx context.Context, id int64, length time.Duration, condition string, values ...any) (set bool, err error) {
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		leased := tx.Model(&models.Import{ID: id}).Where(condition, values...).UpdateColumn("leased_until", s.db.Now().Add(length))
		set = leased.RowsAffected == 1
		return leased.Error
	})
	return set, err
}

// keepLease covers a batch that waits on the reputation sources.
func (s *Service) keepLease(ctx context.Context, id int64) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(lease / 3):
				_ = panics.Catch(func() error { // At worst, another worker checks the same batch.
					_, err := s.setLease(ctx, id, lease, "TRUE")
					return err
				})
			}
		}
	})
	return func() { cancel(); renewing.Wait() }
}

// stumble gives up on an import that keeps failing, which would hold up its workspace's others for good.
func (s *Service) stumble(ctx context.Context, stored models.Import, cause error) error {
	if models.Away(cause) {
		return nil
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if stored.Stumbles+1 >= maxStumbles {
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
	actor, err := s.importer(ctx, stored)
	if err != nil {
		return err
	}
	reader, err := newRowReader(imp.Layout)
	for end := time.Now().Add(turnLength); err == nil && imp.Handled() < imp.Total && time.Now().Before(end); {
		err = s.importBatch(ctx, actor, &imp.Import, reader)
	}
	return err
}

// importer is asked at every turn, so an import ends soon after its user loses the right to make links.
func (s *Service) importer(ctx context.Context, stored models.Import) (actor accounts.Actor, err error) {
	if stored.UserID != nil {
		if actor, err = s.accounts.Actor(ctx, *stored.UserID, stored.WorkspaceID); err != nil {
			if _, refused := fault.As(err); !refused {
				return actor, err
			}
		}
	}
	if !actor.Can(accounts.EditLinks) {
		return actor, fault.New(fault.Forbidden, "The person who started it may no longer make links in this workspace.")
	}
	return actor, nil
}
