package links

import (
	"context"
	"fmt"
	"time"

	"terse/app/access"
	"terse/app/slugs"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/models"
)

// ImportRequest is a link that has had a life elsewhere.
type ImportRequest struct {
	// Input has no Alias or Expiry. Its Domain, if set, is the only one that the link may be on.
	Input
	// Hosts are those of its short links. With no Domain, it goes to the first that the workspace has, or else to Terse's own.
	Hosts []string
	// Names begins with the current one. With none, the link gets a generated code.
	Names []slugs.Name
	// CreatedAt and ExpiresAt may be zero.
	CreatedAt, ExpiresAt time.Time
	// LapsedAt is when its tier ended it, or zero. That is no end of its owner's choosing.
	LapsedAt time.Time
	// KeepExpired lets it arrive as an expired link, where it would be refused.
	KeepExpired        bool
	Blocked            bool
	Clicks, UsedClicks int64
}

// importState is what an imported draft has beyond any other.
type importState struct {
	// names holds the valid names that came with the link, and invalid the others.
	names   []slugs.Name
	invalid []lostName
	// added are the names that it gave to a link which was here already.
	added []slugs.Name
	place place
	// otherDedupeKey is the dedupe key of the same destination with, or else without, a title and the like.
	otherDedupeKey []byte
	lapsedAt       *time.Time
	blocked        bool
	checked        bool
	// fixed holds the changes that do not depend on what is in the database, and changes the rest.
	fixed, changes []string
}

// named says that the link's name came with it, and may not be replaced by a generated code.
func (p importState) named() bool { return len(p.names) > 0 }

// newImportDrafts gives each request either a draft or a refusal.
func (s *Service) newImportDrafts(ctx context.Context, actor access.Actor, requests []ImportRequest) ([]*draft, []error, error) {
	known, err := s.placesOf(ctx, actor.WorkspaceID)
	if err != nil {
		return nil, nil, err
	}
	drafts, refusals := make([]*draft, len(requests)), make([]error, len(requests))
	for i, request := range requests {
		d, err := s.newImportDraft(ctx, actor, request, known)
		if _, refused := fault.As(err); refused {
			refusals[i] = err
		} else if err != nil {
			return nil, nil, err
		} else {
			drafts[i] = d
		}
	}
	return drafts, refusals, nil
}

func (s *Service) newImportDraft(ctx context.Context, actor access.Actor, request ImportRequest, known places) (*draft, error) {
	place, err := s.placeOf(request, known)
	if err != nil {
		return nil, err
	}
	request.Domain = ""
	d, err := s.newDraft(ctx, actor, request.Input)
	if err != nil {
		return nil, err
	}
	now, link := s.db.Now(), &d.link
	d.imported, d.host, link.DomainID = &importState{place: place, blocked: request.Blocked}, place.host, place.id
	link.Destination = d.url.Text // Later rows are compared with it before the gate has been asked.
	for _, host := range place.passedOver {
		d.imported.note("Its name on %s answers on %s instead, since a link has one domain.", host, place.host)
	}
	if err := d.takeEnd(request, now); err != nil {
		return nil, err
	}
	if request.Blocked {
		d.imported.note("It was blocked where it came from, and is blocked here until an admin lifts that.")
	}
	if link.ImportedClicks = request.Clicks; link.Controls().MaxClicks > 0 {
		link.UsedClicks = request.UsedClicks
	}
	if request.CreatedAt.After(now) {
		d.imported.note("Its creation date was left out, since %s is in the future.", spell(request.CreatedAt, request.Zone))
	} else {
		link.CreatedAt = request.CreatedAt
	}
	if len(request.Names) > 0 {
		link.DedupeKey = nil
		return d, s.takeNames(actor, d, request.Names)
	}
	// A row with no name repeats by its destination, but only a plain one may answer a plain create.
	reusable := link.DedupeKey != nil && request.ExpiresAt.IsZero() && !request.Blocked
	if link.DedupeKey, d.imported.otherDedupeKey = dedupeKey(d.host+d.url.Text), dedupeKey("import "+d.host+d.url.Text); !reusable {
		link.DedupeKey, d.imported.otherDedupeKey = d.imported.otherDedupeKey, link.DedupeKey
	}
	return d, nil
}

func (p *importState) note(format string, args ...any) {
	p.fixed = append(p.fixed, fmt.Sprintf(format, args...))
}

// takeEnd gives no slot to a link that has expired.
func (d *draft) takeEnd(request ImportRequest, now time.Time) error {
	d.expiry = expiryRequest{Expiry: dates.Expiry{At: request.ExpiresAt}, anyLength: true}
	passed := func(at time.Time) bool { return !at.IsZero() && !at.After(now) }
	var ended time.Time
	switch {
	case passed(request.LapsedAt):
		ended, d.imported.lapsedAt = request.LapsedAt, &request.LapsedAt
	case passed(request.ExpiresAt) && d.link.Controls().Fallback == "": // A link with a fallback is still of use after its end.
		ended = request.ExpiresAt
	default:
		return nil
	}
	if !request.KeepExpired {
		return fault.New(fault.Invalid, "Its expiry, %s, is in the past.", spell(ended, request.Zone)).On(FieldExpiry)
	}
	if d.link.HoldsSlot = false; passed(ended.Add(KeptAfterExpiry)) {
		d.imported.note("It expired too long ago to be kept, and will be deleted shortly. Its names stay with this workspace.")
	}
	return nil
}

// settleEnd follows setEnd, and notes what the tier made of the link's end.
func (d *draft) settleEnd(tier models.Tier) {
	if d.imported.lapsedAt != nil {
		d.link.ExpiresAt = d.imported.lapsedAt
	} else if end := d.link.ExpiresAt; end != nil && end.Before(d.expiry.At) {
		d.imported.changes = append(d.imported.changes,
			fmt.Sprintf("Its expiry was shortened to %s, the most that the %s tier allows.", spell(*end, d.zone), tier.Name))
	}
}
