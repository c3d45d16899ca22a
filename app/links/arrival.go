package links

import (
	"context"
	"fmt"
	"slices"
	"time"

	"terse/app/accounts"
	"terse/app/dates"
	"terse/app/fault"
	"terse/app/slugs"
	"terse/models"
)

// Arrival is a link that has had a life elsewhere.
type Arrival struct {
	// Input has no Alias or Expiry. A Domain that the workspace does not hold stands for Terse's own.
	Input
	// Names begins with the current one. With none, the link gets a generated code.
	Names []slugs.Name
	// CreatedAt and ExpiresAt may be zero.
	CreatedAt, ExpiresAt time.Time
	Clicks, UsedClicks   int64
}

// past is what an imported draft has beyond any other.
type past struct {
	// named says that the code came with the link, and may not be replaced.
	named   bool
	earlier []slugs.Name
	// twinKey is the repeat key of the same destination with, or else without, a title and the like.
	twinKey []byte
	checked bool
	// fixed holds the changes that do not depend on what is in the database, and changes the rest.
	fixed, changes []string
	// rival is the workspace's link that has the name.
	rival *int64
}

// place is a host that a workspace may make links on.
type place struct {
	host string
	id   int64
}

// places remembers where the domains of a batch lead.
type places map[string]place

func (s *Service) placeOf(ctx context.Context, actor accounts.Actor, typed string, known places) (place, error) {
	found, seen := known[typed]
	if seen {
		return found, nil
	}
	host, err := s.parseDomain(typed)
	if err == nil {
		found.id, err = heldDomain(s.DB.Read(ctx), actor.WorkspaceID, host)
	}
	if err == nil {
		found.host = host
	} else if _, refused := fault.As(err); !refused {
		return place{}, err
	}
	known[typed] = found
	return found, nil
}

// CheckArrival refuses what Import is sure to, and returns the short link that it would make, less any generated code.
func (s *Service) CheckArrival(ctx context.Context, actor accounts.Actor, arrival Arrival) (shortURL string, err error) {
	d, err := s.newArrival(ctx, actor, arrival, places{})
	if err != nil {
		return "", err
	}
	return s.Hosts.ShortURL(d.host, "") + d.link.Code, nil
}

func (s *Service) newArrival(ctx context.Context, actor accounts.Actor, arrival Arrival, known places) (*draft, error) {
	place, err := s.placeOf(ctx, actor, arrival.Domain, known)
	if err != nil {
		return nil, err
	}
	arrival.Domain = ""
	d, err := s.newDraft(ctx, actor, arrival.Input)
	if err != nil {
		return nil, err
	}
	now, link := s.DB.Now(), &d.link
	// A link with a fallback is still of use after its end.
	if end := arrival.ExpiresAt; !end.IsZero() && !end.After(now) && link.Controls().Fallback == "" {
		return nil, fault.New(fault.Invalid, "Its expiry, %s, is in the past.", spell(end, arrival.Zone)).On(FieldExpiry)
	}
	d.past, d.host, link.DomainID = &past{}, place.host, place.id
	d.expiry = expiryRequest{Expiry: dates.Expiry{At: arrival.ExpiresAt}, anyLength: true}
	if link.ImportedClicks = arrival.Clicks; link.Controls().MaxClicks > 0 {
		link.UsedClicks = arrival.UsedClicks
	}
	if arrival.CreatedAt.Before(now) {
		link.CreatedAt = arrival.CreatedAt
	}
	if len(arrival.Names) > 0 {
		link.RepeatKey = nil
		return d, d.takeNames(arrival.Names)
	}
	// A row with no name repeats by its destination, but only a plain one may answer a plain create.
	plain := link.RepeatKey != nil && arrival.ExpiresAt.IsZero()
	if link.RepeatKey, d.past.twinKey = repeatKey(d.host+d.url.Text), repeatKey("import "+d.host+d.url.Text); !plain {
		link.RepeatKey, d.past.twinKey = d.past.twinKey, link.RepeatKey
	}
	return d, nil
}

// takeNames refuses a bad current name, and only leaves out a bad earlier one.
func (d *draft) takeNames(names []slugs.Name) error {
	var kept []slugs.Name
	for i, name := range names {
		text, err := slugs.ParseAlias(name.Text)
		switch valid := (slugs.Name{Text: text, Kind: name.Kind}); {
		case err != nil && i == 0:
			return fault.New(fault.Invalid, "The name %.80q cannot be used. %s", name.Text, err).On(FieldAlias)
		case err != nil:
			d.past.fixed = append(d.past.fixed, fmt.Sprintf("Its other name %.80q was left out. %s", name.Text, err))
		case slices.ContainsFunc(kept, valid.Clashes):
		case len(kept) == slugs.KeptNames:
			d.past.fixed = append(d.past.fixed, fmt.Sprintf("Its other name %q was left out, since a link has %d at most.", text, slugs.KeptNames))
		default:
			kept = append(kept, valid)
		}
	}
	d.link.Code, d.link.Aliased = kept[0].Text, kept[0].Kind == models.SlugAlias
	d.past.named, d.past.earlier = true, kept[1:]
	return nil
}
