package pulls

import (
	"cmp"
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
	// PollEvery is how often an idle node looks for a pull.
	PollEvery = 500 * time.Millisecond
	// pullsAtOnce bounds a node's memory. A turn ends after the step that passes turnLength, and is cut off at longestTurn, so that
	// slow sources cannot keep all the places.
	pullsAtOnce             = 3
	turnLength, longestTurn = 30 * time.Second, 10 * time.Minute
)

const running = "status = 'running'"

// The lease only saves work: each step's transaction makes sure that it is the first.
var pullLease = lease.Kind{Table: "pulls", Key: "id", Until: "leased_until", Length: 6 * time.Second}

// errOvertaken means that another worker took the step first, or that the pull was stopped.
var errOvertaken = errors.New("the pull has moved on")

// Work takes turns at the running pulls, several at once, until none is free and its own turns have ended.
func (s *Service) Work(ctx context.Context) (failures error) {
	ended := make(chan error)
	for busy := 0; ; {
		if busy < pullsAtOnce && ctx.Err() == nil {
			pull, held, err := s.take(ctx, s.db.Read(ctx))
			if failures = cmp.Or(failures, err); held != nil {
				busy++
				go func() { ended <- s.takeTurn(ctx, pull, held) }()
				continue
			}
		}
		if busy == 0 {
			return failures
		}
		select {
		case err := <-ended:
			busy, failures = busy-1, cmp.Or(failures, err)
		case <-time.After(PollEvery):
		}
	}
}

// Finish works on a pull, beside any server that does, until it has ended.
func (s *Service) Finish(ctx context.Context, actor access.Actor, id int64) (*Pull, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, err
	}
	for {
		if pull, err := s.Get(ctx, actor, id); err != nil || pull.Status != models.ImportRunning {
			return pull, err
		}
		pull, held, err := s.take(ctx, s.db.Read(ctx).Where("id = ?", id))
		if held != nil {
			err = s.takeTurn(ctx, pull, held)
		} else {
			time.Sleep(PollEvery)
		}
		if err != nil {
			return nil, err
		}
	}
}

// take leases the pull that has waited longest, if any is free.
func (s *Service) take(ctx context.Context, among *gorm.DB) (pull models.Pull, held *lease.Lease, err error) {
	now := s.db.Now()
	err = among.Where(running+" AND leased_until <= ? AND waits_until <= ?", now, now).Order("leased_until").Limit(1).Find(&pull).Error
	if err == nil && pull.ID != 0 {
		held, err = lease.Take(ctx, s.db, pullLease, pull.ID)
	}
	return pull, held, err
}

func (s *Service) takeTurn(ctx context.Context, pull models.Pull, held *lease.Lease) error {
	turn, cancel := context.WithTimeout(models.ForWorkspace(ctx, pull.WorkspaceID), longestTurn)
	defer cancel()
	stopRenewing := held.KeepRenewing(ctx)
	err := panics.Catch(func() error { return s.runTurn(turn, pull) })
	stopRenewing()

	ending := context.WithoutCancel(ctx)
	switch refusal, refused := fault.As(err); {
	case err == nil, errors.Is(err, errOvertaken), turn.Err() != nil, fault.Is(err, fault.RateLimited):
		return errors.Join(held.Release(ending), ctx.Err())
	case models.Away(err): // The lease is left to run out, which is the pause before the next try.
		return fmt.Errorf("pull %d: %w", pull.ID, err)
	case refused:
		return s.fail(ending, refusal.Message, "id = ?", pull.ID)
	}
	return errors.Join(fmt.Errorf("pull %d: %w", pull.ID, err), s.fail(ending, "Something went wrong on our side.", "id = ?", pull.ID))
}
