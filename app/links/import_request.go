package links

import (
	"context"
	"fmt"
	"time"

	"terse/app/accounts"
	"terse/app/dates"
	"terse/app/fault"
	"terse/app/slugs"
	"terse/models"
)

// Arrival is a link that has had a life elsewhere.
type Arrival struct {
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

// past is what an imported draft has beyond any other.
type past struct {
	// names holds the valid names that came with the link, and invalid the others.
	names   []slugs.Name
	invalid []lostName
	// added are the names that it gave to a link which was here already.
	added []slugs.Name
	place place
	// twinKey is the repeat key of the same destination with, or else without, a title and the like.
	twinKey  []byte
	lapsedAt *time.Time
	blocked  bool
	checked  bool
	// fixed holds the changes that do not depend on what is in the database, and changes the rest.
	fixed, changes []string
}

// named says that the link's name came with it, and may not be replaced by a generated code.
func (p past) named() bool { return len(p.names) > 0 }

// newArrivals gives each arrival either a draft or a refusal.
func (s *Service) newArrivals(ctx context.Context, actor accounts.Actor, arrivals []Arrival) ([]*draft, []error, error) {
	known, err := s.placesOf(ctx, actor.WorkspaceID)
	if err != nil {
		return nil, nil, err
	}
	drafts, refusals := make([]*draft, len(arrivals)), make([]error, len(arrivals))
	for i, arrival := range arrivals {
		d, err := s.newArrival(ctx, actor, arrival, known)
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

func (s *Service) newArrival(ctx context.Context, actor accounts.Actor, arrival Arrival, known places) (*draft, error) {
	place, err := s.placeOf(arrival, known)
	if err != nil {
		return nil, err
	}
	arrival.Domain = ""
	d, err := s.newDraft(ctx, actor, arrival.Input)
	if err != nil {
		return nil, err
	}
	now, link := s.DB.Now(), &d.link
	d.past, d.host, link.DomainID = &past{place: place, blocked: arrival.Blocked}, place.host, place.id
	link.Destination = d.url.Text // Later rows are compared with it before the gate has been asked.
	for _, host := range place.passedOver {
		d.past.note("Its name on %s answers on %s instead, since a link has one domain.", host, place.host)
	}
	if err := d.takeEnd(arrival, now); err != nil {
		return nil, err
	}
	if arrival.Blocked {
		d.past.note("It was blocked where it came from, and is blocked here until an admin lifts that.")
	}
	if link.ImportedClicks = arrival.Clicks; link.Controls().MaxClicks > 0 {
		link.UsedClicks = arrival.UsedClicks
	}
	if arrival.CreatedAt.After(now) {
		d.past.note("Its creation date was left out, since %s is in the future.", spell(arrival.CreatedAt, arrival.Zone))
	} else {
		link.CreatedAt = arrival.CreatedAt
	}
	if len(arrival.Names) > 0 {
		link.RepeatKey = nil
		return d, d.takeNames(arrival.Names)
	}
	// A row with no name repeats by its destination, but only a plain one may answer a plain create.
	plain := link.RepeatKey != nil && arrival.ExpiresAt.IsZero() && !arrival.Blocked
	if link.RepeatKey, d.past.twinKey = repeatKey(d.host+d.url.Text), repeatKey("import "+d.host+d.url.Text); !plain {
		link.RepeatKey, d.past.twinKey = d.past.twinKey, link.RepeatKey
	}
	return d, nil
}

func (p *past) note(format string, args ...any) {
	p.fixed = append(p.fixed, fmt.Sprintf(format, args...))
}

// takeEnd gives no slot to a link that has expired.
func (d *draft) takeEnd(arrival Arrival, now time.Time) error {
	d.expiry = expiryRequest{Expiry: dates.Expiry{At: arrival.ExpiresAt}, anyLength: true}
	passed := func(at time.Time) bool { return !at.IsZero() && !at.After(now) }
	var ended time.Time
	switch {
	case passed(arrival.LapsedAt):
		ended, d.past.lapsedAt = arrival.LapsedAt, &arrival.LapsedAt
	case passed(arrival.ExpiresAt) && d.link.Controls().Fallback == "": // A link with a fallback is still of use after its end.
		ended = arrival.ExpiresAt
	default:
		return nil
	}
	if !arrival.KeepExpired {
		return fault.New(fault.Invalid, "Its expiry, %s, is in the past.", spell(ended, arrival.Zone)).On(FieldExpiry)
	}
	if d.link.HoldsSlot = false; passed(ended.Add(KeptAfterExpiry)) {
		d.past.note("It expired too long ago to be kept, and will be deleted shortly. Its names stay with this workspace.")
	}
	return nil
}

// settleEnd follows setEnd, and notes what the tier made of the link's end.
func (d *draft) settleEnd(tier models.Tier) {
	if d.past.lapsedAt != nil {
		d.link.ExpiresAt = d.past.lapsedAt
	} else if end := d.link.ExpiresAt; end != nil && end.Before(d.expiry.At) {
		d.past.changes = append(d.past.changes,
			fmt.Sprintf("Its expiry was shortened to %s, the most that the %s tier allows.", spell(*end, d.zone), tier.Name))
	}
}
