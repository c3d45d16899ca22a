package redirect

import (
	"cmp"
	"math"
	"time"

	"terse/app/destination"
	"terse/models"
)

// target is what one spelling of a name leads to. Its JSON is shared through Redis.
type target struct {
	// Code is the exact spelling, or empty for an alias, which any spelling finds.
	Code        string `json:"code,omitempty"`
	Destination string `json:"destination"`
	// Location is set only where it differs from Destination.
	Location string `json:"location,omitempty"`
	// LinkID is 0 for a tombstone.
	LinkID  int64 `json:"link"`
	OwnerID int64 `json:"owner"`
	// ExpiresAt is in Unix microseconds.
	ExpiresAt int64 `json:"expires"`
	Blocked   bool  `json:"blocked,omitempty"`
}

func newTarget(link *models.Link, ownerID int64, blocked bool) target {
	t := target{Destination: link.Destination, LinkID: link.ID, OwnerID: ownerID, ExpiresAt: math.MaxInt64, Blocked: blocked}
	if link.ID != 0 {
		if location := destination.Location(link.Destination); location != link.Destination {
			t.Location = location
		}
	}
	if !link.Aliased {
		t.Code = link.Code
	}
	if link.ExpiresAt != nil {
		t.ExpiresAt = link.ExpiresAt.UnixMicro()
	}
	return t
}

func (t *target) answer(now time.Time) Answer {
	switch {
	case t.LinkID == 0:
		return Answer{Outcome: Gone}
	case t.Blocked:
		return Answer{Outcome: Blocked, LinkID: t.LinkID}
	case now.UnixMicro() >= t.ExpiresAt:
		return Answer{Outcome: Gone, LinkID: t.LinkID}
	default:
		return Answer{
			Outcome: Live, LinkID: t.LinkID, OwnerID: t.OwnerID, Destination: t.Destination, Location: cmp.Or(t.Location, t.Destination),
			SharedFor: time.UnixMicro(t.ExpiresAt).Sub(now),
		}
	}
}
