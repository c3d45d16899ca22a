package anonymous

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"terse/app/links"
	"terse/app/plans"
	"terse/app/ratelimit"
	"terse/internal/fault"
	"terse/models"
)

const day = 24 * time.Hour

var errSourceBlocked = fault.New(fault.Forbidden, "Links can no longer be made from your network without an account. Sign in to go on.")

// Create makes a link in the pool. If the pool has a live one for the URL, that one's lifetime starts again.
func (s *Service) Create(ctx context.Context, caller Caller, input links.Input) (link *links.Link, created bool, err error) {
	source := s.sourceOf(caller)
	tier, err := s.Tier(ctx)
	if err != nil {
		return nil, false, err
	}
	if err := s.limits.CreateAnonymously(ctx, tier.CreateRate, source.AddressHash, source.BrowserHash); err != nil {
		return nil, false, err
	}
	if err := refuseOptions(input); err != nil {
		return nil, false, err
	}
	// The use is stored before the link, so that requests sent at once cannot pass the day's limit together.
	use := models.AnonymousUse{AnonymousSource: source}
	err = s.db.Write(ctx, func(tx *models.Tx) error { return s.reserve(tx, &use) })
	var usedUp error
	if fault.Is(err, fault.RateLimited) {
		usedUp = err
	} else if err != nil {
		return nil, false, err
	}
	link, created, err = s.links.Create(ctx, s.pool, links.Input{LongURL: input.LongURL, Expiry: input.Expiry, RefuseNew: usedUp})
	if use.ID != 0 {
		if created {
			use.LinkID = &link.ID
		}
		err = errors.Join(err, s.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error { return s.settle(tx, &use) }))
	}
	if err == nil && !created {
		link, err = s.links.Renew(ctx, s.pool, link.ID)
	}
	return link, created, fault.ForStranger(err)
}

func refuseOptions(input links.Input) error {
	switch {
	case strings.TrimSpace(input.Alias) != "":
		return fault.New(fault.Invalid, "An alias needs an account. Leave it out, or sign in.").On(links.FieldAlias)
	case strings.TrimSpace(input.Title) != "":
		return fault.New(fault.Invalid, "A title needs an account. Leave it out, or sign in.").On(links.FieldTitle)
	case strings.TrimSpace(input.Domain) != "":
		return fault.New(fault.Invalid, "A custom domain needs an account. Leave it out, or sign in.").On(links.FieldDomain)
	case strings.TrimSpace(input.Notes) != "":
		return fault.New(fault.Invalid, "Notes need an account. Leave them out, or sign in.").On(links.FieldNotes)
	case input.Controls.Asked() || input.Archived || input.Template.Name != "":
		return fault.New(fault.Invalid,
			"Options such as a password, a click limit, a fallback, forwarding, a preview and rules need an account. Leave them out, or sign in.")
	case len(input.Tags) > 0:
		return fault.New(fault.Invalid, "Tags need an account. Leave them out, or sign in.").On(links.FieldTags)
	}
	return nil
}

func (s *Service) reserve(tx *models.Tx, use *models.AnonymousUse) error {
	plan, err := plans.Lock(tx, s.pool.WorkspaceID)
	if err != nil {
		return err
	}
	stops, err := blocksOf(tx.DB, use.AnonymousSource)
	if err != nil {
		return err
	}
	if len(stops) > 0 {
		return errSourceBlocked
	}
	now, limit := s.db.Now(), plan.Tier.MaxLinks
	if limit == 0 {
		return fault.New(fault.QuotaExceeded, "No links can be made without an account just now. Sign in to go on.")
	}
	var last []models.AnonymousUse
	err = tx.Where("address_hash = ? AND created_at > ?", use.AddressHash, now.Add(-day)).
		Order("created_at DESC").Offset(limit - 1).Limit(1).Find(&last).Error
	if err != nil {
		return err
	}
	if len(last) > 0 {
		reason := fmt.Sprintf("Without an account, one address may make %s a day.", english.Plural(limit, "link", ""))
		return ratelimit.Refusal(reason, last[0].CreatedAt.Add(day).Sub(now))
	}
	return tx.Create(use).Error
}

// settle gives back a use that made no link, and stops a link whose source was blocked while it was being made.
func (s *Service) settle(tx *models.Tx, use *models.AnonymousUse) error {
	if use.LinkID == nil {
		return tx.Delete(use).Error
	}
	if _, err := plans.Lock(tx, s.pool.WorkspaceID); err != nil {
		return err
	}
	if err := tx.Model(use).Update("link_id", use.LinkID).Error; err != nil {
		return err
	}
	stops, err := blocksOf(tx.DB, use.AnonymousSource)
	if err != nil || len(stops) == 0 {
		return err
	}
	return s.stopLinks(tx, stops[0])
}

// ForgetUnsettled deletes the uses that a crash left with no link, once they no longer count.
func ForgetUnsettled(ctx context.Context, db *models.DB) error {
	return db.Write(ctx, func(tx *models.Tx) error {
		return tx.Where("link_id IS NULL AND created_at < ?", db.Now().Add(-day)).Delete(&models.AnonymousUse{}).Error
	})
}
