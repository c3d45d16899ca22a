package server

import (
	"context"
	"errors"
	"time"

	"terse/app/anonymous"
	"terse/app/billing"
	"terse/app/clicks/folding"
	"terse/app/digests"
	"terse/app/domains"
	"terse/app/notices"
	"terse/app/redirect"
	"terse/auth"
	"terse/jobs"
)

func (s *Server) schedule() []jobs.Job {
	all := []jobs.Job{
		{Name: "expire links", Every: time.Minute, Run: func(ctx context.Context) error {
			return errors.Join(s.Plans.ReleaseExpired(ctx), s.Links.PurgeExpired(ctx))
		}},
		{Name: "erase old click detail", Every: time.Hour, Run: func(ctx context.Context) error {
			return errors.Join(folding.EraseOldVisitors(ctx, s.DB), folding.EraseOldDetail(ctx, s.DB))
		}},
		{Name: "merge click blocks", Every: folding.MergeEvery, Run: s.Compactor.Merge},
		{Name: "erase the clicks of deleted links", Every: folding.MergeEvery, Run: s.Compactor.EraseDeleted},
		{Name: "delete old sessions", Every: time.Hour, Run: func(ctx context.Context) error { return auth.DeleteExpired(ctx, s.DB) }},
		{Name: "warn of expiring links", Every: time.Hour, Run: s.Notices.WarnOfExpiry},
		{Name: "delete expired invitations", Every: time.Hour, Run: s.Workspaces.DeleteExpired},
		{Name: "finish deleting accounts", Every: time.Minute, Run: s.UserData.Resume},
		{Name: "prune idempotency keys", Every: time.Hour, Run: s.Idempotency.Prune},
		{Name: "prune link passes", Every: time.Hour, Run: func(ctx context.Context) error { return redirect.PrunePasses(ctx, s.DB) }},
		{Name: "prune notices", Every: time.Hour, Run: s.Notices.Prune},
		{Name: "prune unsent mail", Every: time.Hour, Run: s.Notices.PruneMailFailures},
		{Name: "forget unsettled anonymous uses", Every: time.Hour, Run: func(ctx context.Context) error {
			return anonymous.ForgetUnsettled(ctx, s.DB)
		}},
		{Name: "refresh blocklist feeds", Every: time.Minute, Run: s.Feeds.Refresh},
		{Name: "compare links with the feeds", Every: time.Minute, Run: s.Gate.Sweep},
		{Name: "recheck links", Every: time.Minute, Run: func(ctx context.Context) error {
			// Domains are few, and go first so that links cannot leave them no budget.
			return errors.Join(s.Domains.RecheckDue(ctx), s.Gate.Recheck(ctx))
		}},
		{Name: "verify domains", Every: domains.CheckEvery, Run: s.Domains.VerifyDue},
		{Name: "prune webhook deliveries", Every: time.Hour, Run: s.Webhooks.Prune},
		{Name: "prune the reports of deleted links", Every: time.Hour, Run: s.Moderation.Prune},
		{Name: "prune preview images", Every: time.Hour, Run: s.Links.PruneImages},
		{Name: "prune imports", Every: time.Hour, Run: s.ImportExport.Prune},
		{Name: "prune imports from Shlink", Every: time.Hour, Run: s.Pulls.Prune},
		{Name: "prune the change feed", Every: 10 * time.Minute, Run: s.Feed.Prune},
	}
	if s.Billing.Selling() {
		all = append(all, jobs.Job{Name: "reconcile subscriptions", Every: time.Minute, Run: s.Billing.Reconcile})
		all = append(all, jobs.Job{Name: "refresh prices", Every: billing.PricesEvery, Run: s.Billing.RefreshPrices})
	}
	if s.LinkCheck.Enabled() {
		all = append(all, jobs.Job{Name: "tell of dead links", Every: time.Hour, Run: s.LinkCheck.TellOwners})
	}
	if s.Mail != nil {
		post := notices.NewPost(s.DB, s.outbox, s.Config.BaseURL)
		all = append(all, jobs.Job{Name: "mail notices", Every: notices.PostEvery, Run: post.Deliver})
		all = append(all, jobs.Job{Name: "mail digests", Every: digests.DeliverEvery, Run: s.Digests.Deliver})
	}
	return all
}
