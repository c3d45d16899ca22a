package digests

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm/clause"

	"terse/app/analytics"
	"terse/app/notices"
	"terse/internal/fault"
	"terse/internal/lease"
	"terse/internal/panics"
	"terse/models"
)

const (
	// DeliverEvery is how often the digests that are due are looked for.
	DeliverEvery = time.Minute
	// letterTimeout is far shorter than a lease, so that no letter is still on its way when another worker may take it.
	letterTimeout = 2 * time.Minute
	// The pause doubles after each failure, so the last try is about 43 hours after the first.
	firstPause = 5 * time.Minute
	maxTries   = 10
)

var leases = lease.Kind{Table: "digests", Key: "id", Until: "leased_until", Length: 10 * time.Minute}

// Deliver sends the letters that are due. Any number of nodes may run it at once.
func (s *Service) Deliver(ctx context.Context) error {
	var due []models.Digest
	err := s.db.Read(ctx).Select("id", "user_id", "workspace_id").Where("due_at <= ?", s.db.Now()).Order("due_at, id").Find(&due).Error
	if err != nil {
		return err
	}
	var failures error
	for _, digest := range due {
		err := s.deliver(ctx, digest)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("the digest of workspace %d for user %d: %w", digest.WorkspaceID, digest.UserID, err))
		}
		if errors.Is(err, notices.ErrMailUnreachable) || ctx.Err() != nil {
			break
		}
	}
	return failures
}

func (s *Service) deliver(ctx context.Context, digest models.Digest) error {
	held, err := lease.Take(ctx, s.db, leases, digest.ID, clause.Lte{Column: "due_at", Value: s.db.Now()})
	if err != nil || held == nil {
		return err
	}
	r, err := findReader(s.db.Read(ctx), digest.UserID, digest.WorkspaceID)
	if err != nil || r.digest.Frequency == models.DigestOff {
		return errors.Join(err, held.Release(ctx))
	}
	now := s.db.Now()
	covered := nextPeriod(r.digest, now, r.zone())
	var failure error
	switch {
	case now.Before(covered.sendAt(r.zone())): // The zone has changed, or a newer period has ended overnight.
		return s.settle(ctx, held, digest, func(r *reader) { r.digest.Failures = 0 })
	case s.obstacle(r) == nil:
		failure = panics.Catch(func() error { return s.send(ctx, r, covered) })
	}
	return errors.Join(failure, s.settle(ctx, held, digest, func(r *reader) {
		if r.digest.Failures++; failure == nil || errors.Is(failure, notices.ErrRejected) || r.digest.Failures >= maxTries {
			r.oweNothingBefore(covered.shifted(1).first)
		}
	}))
}

func (s *Service) send(ctx context.Context, r reader, covered period) error {
	ctx, cancel := context.WithTimeout(ctx, letterTimeout)
	defer cancel()
	report, err := s.report(ctx, r, covered)
	if err != nil {
		return err
	}
	// A report's own comparison is with as many days before, which is seldom the month before.
	before, err := s.report(ctx, r, covered.shifted(-1))
	if err != nil {
		return err
	}
	return s.outbox.Send(ctx, notices.DigestMail, s.letter(r, covered, report, before))
}

func (s *Service) report(ctx context.Context, r reader, p period) (*analytics.Report, error) {
	return s.analytics.Report(ctx, analytics.Scope{WorkspaceID: r.workspace.ID},
		analytics.Request{From: p.first.Format(time.DateOnly), To: p.last().Format(time.DateOnly), Zone: r.zone().String()})
}

// settle records an outcome and frees the digest. It reads that again, since its user may have changed it meanwhile.
func (s *Service) settle(ctx context.Context, held *lease.Lease, digest models.Digest, record func(*reader)) error {
	return s.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		r, err := lockReader(tx, digest.UserID, digest.WorkspaceID)
		if fault.Is(err, fault.Forbidden) {
			return nil // The digest went with its user or its workspace.
		} else if err != nil {
			return err
		}
		record(&r)
		now := s.db.Now()
		due := r.dueAt(now)
		if due != nil && r.digest.Failures > 0 {
			due = new(now.Add(firstPause << (r.digest.Failures - 1)))
		}
		return held.Row(tx.DB).
			Updates(map[string]any{"owed_from": r.digest.OwedFrom.UTC(), "failures": r.digest.Failures, "due_at": due, leases.Until: now}).Error
	})
}
