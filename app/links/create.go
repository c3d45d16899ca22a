package links

import (
	"context"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	"terse/app/accounts"
	"terse/app/changes"
	"terse/app/destination"
	"terse/app/fault"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/models"
)

// Input is a link as someone asks for it. Only LongURL is required.
type Input struct {
	LongURL string
	Alias   string
	Expiry  string
	Title   string
	Tags    []string
	// Zone is where a date in Expiry ends; nil means UTC.
	Zone *time.Location
}

// draft is an Input that has been validated, and what became of it.
type draft struct {
	link   models.Link
	url    destination.URL
	tags   []string
	expiry expiryRequest

	ownerID int64
	// repeatOf is the live link that the same request made earlier.
	repeatOf int64
}

// Create makes a link. If only a URL is given and the workspace already has a live link made
// from just that URL, it returns that one, and created is false.
func (s *Service) Create(ctx context.Context, actor accounts.Actor, input Input) (link *Link, created bool, err error) {
	d, err := s.newDraft(actor, input)
	if err != nil {
		return nil, false, err
	}
	checkedAt := s.Feed.Position()
	if err := s.Gate.Check(ctx, d.url); err != nil {
		return nil, false, fault.Blame(FieldLongURL, err)
	}
	setDestination(&d.link, d.url, s.DB.Now())
	insert := func(tx *models.Tx) error { return s.insert(tx, d) }
	if d.link.Aliased {
		err = s.DB.Write(ctx, insert)
	} else {
		err = s.writeWithCode(ctx, &d.link.Code, insert)
	}
	if err != nil {
		return nil, false, err
	}
	if d.repeatOf != 0 {
		link, err = s.Get(ctx, actor, d.repeatOf)
		if err == nil && link.Status == Blocked {
			err = fault.New(fault.UnsafeDestination, "Your link to this destination is blocked: %s", link.BlockReason).On(FieldLongURL)
		}
		return link, false, err
	}
	s.Resolver.Remember(&d.link, d.ownerID, checkedAt)
	return s.present(d.link, d.tags, 0, nil, s.DB.Now()), true, nil
}

func (s *Service) newDraft(actor accounts.Actor, input Input) (d *draft, err error) {
	d = &draft{link: models.Link{WorkspaceID: actor.WorkspaceID, DomainID: models.DefaultDomain, HoldsSlot: true}}
	if d.url, err = parseDestination(input.LongURL); err != nil {
		return nil, err
	}
	if strings.TrimSpace(input.Alias) != "" {
		d.link.Aliased = true
		if d.link.Code, err = parseAlias(input.Alias); err != nil {
			return nil, err
		}
	}
	if d.expiry, err = s.parseExpiry(input.Expiry, input.Zone); err != nil {
		return nil, err
	}
	if d.link.Title, err = parseTitle(input.Title); err != nil {
		return nil, err
	}
	if d.tags, err = parseTags(input.Tags); err != nil {
		return nil, err
	}
	if !d.link.Aliased && d.expiry.At.IsZero() && d.link.Title == "" && len(d.tags) == 0 {
		digest := sha256.Sum256([]byte(d.url.Text))
		d.link.RepeatKey = digest[:16]
	}
	return d, nil
}

// writeWithCode runs a transaction with one generated code after another, until one is free.
func (s *Service) writeWithCode(ctx context.Context, code *string, work func(*models.Tx) error) (err error) {
	for {
		if *code, err = s.Codes.Next(ctx); err != nil {
			return err
		}
		if err := s.DB.Write(ctx, work); !errors.Is(err, slugs.ErrCodeTaken) {
			return err
		}
	}
}

func (s *Service) insert(tx *models.Tx, d *draft) error {
	link, now := &d.link, s.DB.Now()
	plan, err := plans.Lock(tx, link.WorkspaceID)
	if err != nil {
		return err
	}
	d.ownerID = plan.OwnerID
	if d.repeatOf, err = findRepeat(tx, link, now); err != nil || d.repeatOf != 0 {
		return err
	}
	if link.RequestedExpiry, err = d.expiry.within(plan.Tier, now); err != nil {
		return err
	}
	link.ExpiresAt = plans.ExpiryInForce(plan.Tier, link.RequestedExpiry, now)
	if err := plan.TakeSlot(tx, now); err != nil {
		return err
	}
	link.ID, link.Labels = 0, labels(link, d.tags)
	if err := tx.Create(link).Error; err != nil {
		return err
	}
	replaced, err := slugs.Claim(tx, link, 0)
	if err != nil {
		return fault.Blame(FieldAlias, err)
	}
	if replaced {
		s.Feed.Publish(tx, changes.Slug(slugs.KeyOf(link.DomainID, link.Code)))
	}
	return insertTags(tx, link, d.tags)
}

// findRepeat never looks beyond the workspace: that would mix tenants' statistics, and let one edit another's link.
func findRepeat(tx *models.Tx, link *models.Link, now time.Time) (int64, error) {
	if link.RepeatKey == nil {
		return 0, nil
	}
	var earlier models.Link
	err := tx.Select("id", "expires_at").Where("workspace_id = ? AND repeat_key = ?", link.WorkspaceID, link.RepeatKey).Find(&earlier).Error
	if err != nil || !earlier.Expired(now) {
		return earlier.ID, err
	}
	return 0, tx.Model(&earlier).UpdateColumn("repeat_key", nil).Error
}

// CheckAlias says whether an alias is free for a new link, or with a linkID for that one.
func (s *Service) CheckAlias(ctx context.Context, actor accounts.Actor, linkID int64, typed string) error {
	alias, err := parseAlias(typed)
	if err != nil {
		return err
	}
	link := models.Link{ID: linkID, WorkspaceID: actor.WorkspaceID, DomainID: models.DefaultDomain, Code: alias}
	return fault.Blame(FieldAlias, slugs.CheckAlias(s.DB.Read(ctx), &link))
}
