package links

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/invalidation"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/app/slugs"
	"terse/app/webhooks/events"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/models"
)

// Patch lists what to change. A nil field keeps its value, and an empty one clears it.
type Patch struct {
	LongURL *string
	// Alias renames the link; its first name and its last five keep working. Clearing it gives the link a generated code.
	Alias *string
	// Expiry, when cleared, ends the link the tier's lifetime from now.
	Expiry *string
	Title  *string
	Notes  *string
	Tags   *[]string
	// AddTags and RemoveTags leave the link's other tags as they are.
	AddTags, RemoveTags []string
	Controls            Controls
	// Domain moves the link. Its address on the old domain keeps working, as an earlier name.
	Domain   *string
	Archived *bool
	Template TemplateUse
	// Zone is where a date in Expiry ends; nil means UTC.
	Zone *time.Location
	// Check, if set, may refuse the patch. It sees the stored link and its tags in the write's transaction.
	Check func(current *Link) error
}

// cost is what the patch takes from the rate limit: one for each destination that it brings to the link,
// and one for a password, since hashing it is slow.
func (p *Patch) cost(link *Link) int {
	cost := len(without(p.Controls.alternates(), link.Destinations()))
	if p.redirects(link) {
		cost++
	}
	if nullable.Value(p.Controls.Password) != "" {
		cost++
	}
	return cost
}

func (p *Patch) redirects(link *Link) bool { return p.LongURL != nil && *p.LongURL != link.Destination }

// edit is a Patch that has been validated, less what it would leave as it is.
type edit struct {
	url      *destination.URL
	name     *renaming
	archived *bool
	expiry   *expiryRequest
	title    *string
	notes    *string
	tags     tagEdit
	control  controlEdit
	zone     *time.Location
	authorID int64
	check    func(current *Link) error
}

// Update changes a link. Visits see the change before it returns.
func (s *Service) Update(ctx context.Context, actor access.Actor, id int64, patch Patch) (*Link, error) {
	if err := actor.RequireWrite(access.EditLinks); err != nil {
		return nil, err
	}
	current, err := s.Get(ctx, actor, id)
	if err != nil {
		return nil, err
	}
	if patch.Template.Name != "" {
		control := current.Controls()
		patch.LongURL = new(*cmp.Or(patch.LongURL, &current.Destination))
		patch.Controls.Rules, patch.Controls.Split = cmp.Or(patch.Controls.Rules, &control.Rules), cmp.Or(patch.Controls.Split, &control.Split)
		if err := s.applyTemplate(ctx, actor, patch.Template, patch.LongURL, &patch.Controls); err != nil {
			return nil, err
		}
	}
	if err := s.limits.Create(ctx, actor, patch.cost(current)); err != nil {
		return nil, err
	}
	e, err := s.newEdit(ctx, actor, current, patch)
	if err != nil {
		return nil, err
	}
	if err := s.checkAlternates(ctx, e.control.values, current.Destinations()); err != nil {
		return nil, err
	}
	if e.url != nil {
		if err := s.gate.Check(ctx, *e.url); err != nil {
			return nil, fault.Blame(FieldLongURL, err)
		}
	}
	for err = slugs.ErrCodeTaken; errors.Is(err, slugs.ErrCodeTaken); {
		if e.name != nil && e.name.generated {
			if e.name.Text, err = s.nextCode(ctx); err != nil {
				return nil, err
			}
		}
		err = s.db.Write(ctx, func(tx *models.Tx) error {
			return s.change(tx, actor.WorkspaceID, id, func(link *models.Link, plan *plans.Plan) error {
				plan.Role = actor.Role
				return s.apply(tx, link, plan, e)
			})
		})
	}
	if err != nil {
		return nil, err
	}
	if e.name != nil {
		s.resolver.Announce(slugs.KeyOf(e.name.domainID, e.name.Text))
	}
	return s.Get(ctx, actor, id)
}

// Renew ends a link the tier's lifetime from now, and revives it if it has expired.
func (s *Service) Renew(ctx context.Context, actor access.Actor, id int64) (*Link, error) {
	return s.Update(ctx, actor, id, Patch{Expiry: new("")})
}

func (s *Service) newEdit(ctx context.Context, actor access.Actor, current *Link, patch Patch) (e *edit, err error) {
	e = &edit{zone: patch.Zone, check: patch.Check, archived: patch.Archived, authorID: actor.UserID}
	if patch.redirects(current) {
		url, err := s.ParseDestination(*patch.LongURL)
		if err != nil {
			return nil, err
		}
		e.url = &url
	}
	if e.name, err = s.parseNaming(ctx, actor, current, patch); err != nil {
		return nil, err
	}
	if patch.Expiry != nil {
		e.expiry = &expiryRequest{}
		if *e.expiry, err = s.parseExpiry(*patch.Expiry, patch.Zone); err != nil {
			return nil, err
		}
	}
	if patch.Title != nil {
		e.title = new("")
		if *e.title, err = parseTitle(*patch.Title); err != nil {
			return nil, err
		}
	}
	if patch.Notes != nil {
		e.notes = new("")
		if *e.notes, err = parseNotes(*patch.Notes); err != nil {
			return nil, err
		}
	}
	if e.tags, err = parseTagEdit(&patch); err != nil {
		return nil, err
	}
	e.control, err = s.parseControls(patch.Controls, patch.Zone)
	return e, err
}

// change runs work on a link under its owner's lock, and outdates the names that led to it.
func (s *Service) change(tx *models.Tx, workspaceID, id int64, work func(*models.Link, *plans.Plan) error) error {
	plan, err := plans.Lock(tx, workspaceID)
	if err != nil {
		return err
	}
	var link models.Link
	if err = linkquery.InWorkspace(tx.DB, workspaceID).Where("l.id = ?", id).Take(&link).Error; models.Missing(err) {
		return errNotFound
	}
	if err != nil {
		return err
	}
	keys, err := slugs.Keys(tx.DB, id)
	if err != nil {
		return err
	}
	s.feed.Publish(tx, invalidation.Slugs(keys...)...)
	return work(&link, plan)
}

func (s *Service) apply(tx *models.Tx, link *models.Link, plan *plans.Plan, e *edit) error {
	now, before := s.db.Now(), *link
	tagsBefore, err := storedTags(tx, link.ID)
	if err != nil {
		return err
	}
	was := &Link{Link: before, Tags: tagsBefore}
	if before.DomainID != models.DefaultDomain {
		err = tx.Model(&models.Host{}).Where("id = ?", before.DomainID).Select("name").Scan(&was.Host).Error
	}
	if err == nil && e.check != nil {
		err = e.check(was)
	}
	if err != nil {
		return err
	}
	setControl(link, e.control.over(link.Controls()))
	if e.url != nil || e.name != nil || (e.expiry != nil && !e.expiry.At.IsZero()) || link.Control != nil || link.Expired(now) {
		link.DedupeKey = nil
	}
	if e.url != nil {
		setDestination(link, *e.url, now)
		// Its alternates were not checked just now, so their recheck must not be put off.
		setIf(len(link.Controls().Alternates()) > 0, &link.CheckedAt, before.CheckedAt)
	}
	if err := editLifetime(tx, &before, link, plan, e.expiry, now); err != nil {
		return err
	}
	// A change of tier may have put the end before the start, which must not stop other edits.
	if e.expiry != nil || link.Controls().StartsAt != before.Controls().StartsAt {
		if err := checkStart(link, e.zone); err != nil {
			return err
		}
	}
	host := was.Host
	if e.name != nil {
		if err := s.rename(tx, link, plan, e.name); err != nil {
			return err
		}
		host = e.name.host
	}
	setIf(e.archived != nil, &link.Archived, nullable.Value(e.archived))
	setIf(e.title != nil, &link.Title, nullable.Value(e.title))
	setIf(e.notes != nil, &link.Notes, nullable.Value(e.notes))
	tags, err := e.tags.save(tx, link, tagsBefore)
	if err != nil {
		return err
	}
	var names []string
	if err := tx.Model(&models.Slug{}).Where("link_id = ?", link.ID).Order("position").Pluck("name", &names).Error; err != nil {
		return err
	}
	link.Labels = labels(link, tags, names)
	if err := tx.Select("*").Updates(link).Error; err != nil {
		return err
	}
	if err := saveControl(tx, &before, link); err != nil {
		return err
	}
	if !slices.Equal(before.Destinations(), link.Destinations()) {
		if err := blocks.WithdrawAppeal(tx, link); err != nil {
			return err
		}
	}
	if err := recordEdit(tx, link.ID, e.authorID, s.readingsOf(was), s.readingsOf(&Link{Link: *link, Host: host, Tags: tags})); err != nil {
		return err
	}
	return queueEvent(tx, events.LinkUpdated, link, plan)
}

func queueEvent(tx *models.Tx, event string, link *models.Link, plan *plans.Plan) error {
	return plan.QueueEvent(tx, event, []int64{link.WorkspaceID}, []int64{link.ID})
}
