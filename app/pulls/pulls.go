// Package pulls brings links in from a running Shlink, with their visits, and then compares the two.
//
// Every step can be taken twice: a link is known by its address there, and a visit by its link and its second. So a pull goes on
// after a crash, and a later one brings only what is new or changed.
package pulls

import (
	"cmp"
	"context"
	"io"
	"iter"
	"time"

	"github.com/maypok86/otter/v2"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/analytics"
	"terse/app/domains"
	"terse/app/links"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
	"terse/models"
)

// A workspace keeps its last keptPulls, each for KeptDays after its last step.
const (
	keptPulls = 5
	KeptDays  = 7
)

// Service runs pulls.
type Service struct {
	db           *models.DB
	accounts     *accounts.Service
	analytics    *analytics.Service
	domains      *domains.Service
	hosts        *domains.Directory
	links        *links.Service
	limits       *ratelimit.Service
	plans        *plans.Service
	allowPrivate bool
	// fetchedRules outlasts a turn, so that a page is got through even if its source allows fewer requests at a time than it has links.
	fetchedRules *otter.Cache[rulesKey, fetchedRules]
}

// New returns the service.
func New(
	db *models.DB, accounts *accounts.Service, analytics *analytics.Service, domains *domains.Service, hosts *domains.Directory,
	links *links.Service, limits *ratelimit.Service, plans *plans.Service, allowPrivate bool,
) *Service {
	return &Service{
		db: db, accounts: accounts, analytics: analytics, domains: domains, hosts: hosts, links: links, limits: limits, plans: plans,
		allowPrivate: allowPrivate,
		fetchedRules: otter.Must(&otter.Options[rulesKey, fetchedRules]{MaximumSize: 2 * pullsAtOnce * pageSize}),
	}
}

// Pull is a stored pull without its key.
type Pull struct {
	models.Pull
	// Differences counts the links that differ.
	Differences int64
}

var errNotFound = fault.New(fault.NotFound, "There is no such import.")

// Get returns one of the workspace's pulls.
func (s *Service) Get(ctx context.Context, actor access.Actor, id int64) (*Pull, error) {
	if err := actor.Require(access.EditLinks); err != nil {
		return nil, err
	}
	var pull Pull
	err := s.db.Read(ctx).Omit("sealed_key").Where("id = ? AND workspace_id = ?", id, actor.WorkspaceID).Take(&pull.Pull).Error
	if models.Missing(err) {
		return nil, errNotFound
	} else if err != nil {
		return nil, err
	}
	return &pull, s.db.Read(ctx).Model(&models.PullDifference{}).Where("pull_id = ?", id).Count(&pull.Differences).Error
}

// List returns the workspace's pulls, newest first.
func (s *Service) List(ctx context.Context, actor access.Actor) (found []models.Pull, err error) {
	if err := actor.Require(access.EditLinks); err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Omit("sealed_key").Where("workspace_id = ?", actor.WorkspaceID).Order("id DESC").Find(&found).Error
	return found, err
}

// Differences reads a pull's in order of address. It holds no connection between them.
func (s *Service) Differences(ctx context.Context, pull *Pull) iter.Seq2[models.PullDifference, error] {
	const perRead = 500
	return func(yield func(models.PullDifference, error) bool) {
		for after, more := "", true; more; {
			var some []models.PullDifference
			err := s.db.Read(ctx).Where("pull_id = ? AND address > ?", pull.ID, after).Order("address").Limit(perRead).Find(&some).Error
			if err != nil {
				yield(models.PullDifference{}, err)
				return
			}
			for _, difference := range some {
				if after = difference.Address; !yield(difference, nil) {
					return
				}
			}
			more = len(some) == perRead
		}
	}
}

// WriteDifferences writes them as CSV, after those that are about no one link.
func (s *Service) WriteDifferences(ctx context.Context, pull *Pull, to io.Writer) error {
	out := spreadsheet.NewWriter(to)
	err := out.Write("short_url", "difference")
	for _, note := range pull.Notes {
		err = cmp.Or(err, out.Write("", note))
	}
	for difference, unread := range s.Differences(ctx, pull) {
		if err = cmp.Or(err, unread, out.Write(difference.Address, difference.Reason)); err != nil {
			return err
		}
	}
	return cmp.Or(err, out.Flush())
}

// Stop ends a pull that is running. What it has brought stays.
func (s *Service) Stop(ctx context.Context, actor access.Actor, id int64) error {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	if _, err := s.Get(ctx, actor, id); err != nil {
		return err
	}
	return s.fail(ctx, "It was stopped by hand.", "id = ?", id)
}

// fail ends the running pulls that meet a condition, and forgets their keys.
func (s *Service) fail(ctx context.Context, reason, condition string, value any) error {
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Model(&models.Pull{}).Where(running).Where(condition, value).
			Updates(map[string]any{"status": models.ImportFailed, "failure": reason, "sealed_key": nil}).Error
	})
}

// Prune ends the pulls that have stood still for a day, so that none holds its key for good, and deletes old ones.
func (s *Service) Prune(ctx context.Context) error {
	const day = 24 * time.Hour
	if err := s.fail(ctx, "It made no progress for a day.", "updated_at < ?", s.db.Now().Add(-day)); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("NOT "+running+" AND updated_at < ?", s.db.Now().Add(-KeptDays*day)).Delete(&models.Pull{}).Error
	})
}
