package links

import (
	"errors"
	"time"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// The limits of a link's labels, in characters.
const (
	MaxTitle = 300
	MaxNotes = 2000
	MaxTag   = 50
	MaxTags  = 20
)

// ParseDestination accepts what a link may lead to, short of the gate's check.
func (s *Service) ParseDestination(typed string) (destination.URL, error) {
	url, err := s.schemes.Parse(typed)
	return url, fault.Blame(FieldLongURL, err)
}

func setDestination(link *models.Link, url destination.URL, checkedAt time.Time) {
	target := blocks.TargetOf(url)
	link.Destination, link.Site, link.MatchKey, link.CheckedAt = url.Text, target.Site, target.Key, checkedAt
}

// parseAlias accepts a new name on a domain.
func (s *Service) parseAlias(actor access.Actor, domainID int64, typed string) (string, error) {
	alias, err := slugs.ParseAlias(typed)
	if err == nil && !actor.Admin && domainID == models.DefaultDomain && s.site.Current().Reserves(alias) {
		err = fault.New(fault.Invalid, "The name %q is reserved. Choose another alias.", alias)
	}
	// Wherever a short link may be typed without its scheme, such a name would be read as a link on that host.
	if first := slugs.FirstSegment(alias); err == nil && first != alias && (s.hosts.Own(first) || s.hosts.Find(first) != nil) {
		err = fault.New(fault.Invalid, "An alias cannot begin with %s, which is a domain here. Give only what follows the domain.", first)
	}
	return alias, fault.Blame(FieldAlias, err)
}

// blameAlias leaves slugs.ErrCodeTaken as it is, for the caller to try another code.
func blameAlias(err error) error {
	if errors.Is(err, slugs.ErrCodeTaken) {
		return err
	}
	return fault.Blame(FieldAlias, err)
}

func parseTitle(typed string) (string, error) {
	return text.Line(FieldTitle, "A title", typed, MaxTitle)
}

func parseNotes(typed string) (string, error) {
	return text.Lines(FieldNotes, "A note", typed, MaxNotes)
}
