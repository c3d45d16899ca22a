package redirect

import (
	"math"
	"time"

	"terse/app/destination"
	"terse/models"
)

// target is what one spelling of a name leads to.
type target struct {
	// code is the exact spelling, or empty for an alias, which any spelling finds.
	code        string
	destination string
	// location is nearly always the same string as destination.
	location string
	// linkID is 0 for a tombstone.
	linkID  int64
	ownerID int64
	// expiresAt is in Unix microseconds.
	expiresAt int64
	blocked   bool
}

func newTarget(link *models.Link, ownerID int64, blocked bool) target {
	t := target{destination: link.Destination, linkID: link.ID, ownerID: ownerID, expiresAt: math.MaxInt64, blocked: blocked}
	if link.ID != 0 {
		t.location = destination.Location(link.Destination)
	}
	if !link.Aliased {
		t.code = link.Code
	}
	if link.ExpiresAt != nil {
		t.expiresAt = link.ExpiresAt.UnixMicro()
	}
	return t
}

func (t *target) answer(now time.Time) Answer {
	switch {
	case t.linkID == 0:
		return Answer{Outcome: Gone}
	case t.blocked:
		return Answer{Outcome: Blocked, LinkID: t.linkID}
	case now.UnixMicro() >= t.expiresAt:
		return Answer{Outcome: Gone, LinkID: t.linkID}
	default:
		return Answer{Outcome: Live, LinkID: t.linkID, Destination: t.destination, Location: t.location}
	}
}
