package redirect

import (
	"cmp"
	"math"
	"net/http"
	"time"
	"unsafe"

	"terse/app/destination"
	"terse/app/invalidation"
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
	// Site is AnySite if the link has more than one destination.
	Site    invalidation.SiteHash `json:"site,omitempty"`
	Blocked bool                  `json:"blocked,omitempty"`
	UsedUp  bool                  `json:"used_up,omitempty"`
	// Control is nil for a plain link.
	Control *models.Control `json:"control,omitempty"`
}

func newTarget(link *models.Link, ownerID int64, blocked bool) target {
	t := target{Destination: link.Destination, LinkID: link.ID, OwnerID: ownerID, ExpiresAt: math.MaxInt64, Blocked: blocked}
	if link.ID != 0 {
		if location := destination.Location(link.Destination); location != link.Destination {
			t.Location = location
		}
	}
	if len(link.Controls().Alternates()) == 0 {
		t.Site = invalidation.HashSite(link.Site)
	}
	if !link.Aliased {
		t.Code = link.Code
	}
	if link.ExpiresAt != nil {
		t.ExpiresAt = link.ExpiresAt.UnixMicro()
	}
	if link.Control != nil {
		t.Control = new(*link.Control)
		t.UsedUp = t.Control.MaxClicks > 0 && link.UsedClicks >= t.Control.MaxClicks
		if t.Control.PasswordHash != "" {
			t.Control.PasswordHash = withheld
		}
	}
	return t
}

// withheld stands in for a password's hash, which stays out of the caches.
const withheld = "*"

// size is roughly the bytes that the target holds.
func (t *target) size() int {
	size := int(unsafe.Sizeof(*t)) + len(t.Code) + len(t.Destination) + len(t.Location)
	if t.Control == nil {
		return size
	}
	size += int(unsafe.Sizeof(*t.Control)) + len(t.Control.Fallback) + len(t.Control.WebURL) +
		len(t.Control.Preview.Title) + len(t.Control.Preview.Description) + len(t.Control.Preview.Image)
	for _, rule := range t.Control.Rules {
		const bytesPerName = 24
		size += int(unsafe.Sizeof(rule)) + len(rule.URL) +
			bytesPerName*(len(rule.Countries)+len(rule.Devices)+len(rule.Systems)+len(rule.Languages))
	}
	for _, share := range t.Control.Split {
		size += int(unsafe.Sizeof(share)) + len(share.URL)
	}
	return size
}

func (t *target) forwardsPath() bool { return t.Control != nil && t.Control.ForwardPath }

func (t *target) answer(now time.Time) Answer {
	switch {
	case t.LinkID == 0:
		return Answer{Outcome: Gone}
	case t.Blocked:
		return Answer{Outcome: Blocked, LinkID: t.LinkID}
	case now.UnixMicro() >= t.ExpiresAt:
		return Answer{Outcome: Gone, LinkID: t.LinkID}
	}
	answer := Answer{
		Outcome: Live, LinkID: t.LinkID, OwnerID: t.OwnerID, Site: t.Site,
		Destination: t.Destination, Location: cmp.Or(t.Location, t.Destination), Control: t.Control,
	}
	switch {
	case t.Control == nil:
		answer.SharedFor = time.UnixMicro(t.ExpiresAt).Sub(now)
	case t.Control.EndsAt != 0 && now.Unix() >= t.Control.EndsAt:
		return answer.Ended()
	case now.Unix() < t.Control.StartsAt:
		return Answer{Outcome: NotStarted}
	case t.UsedUp:
		answer.Outcome = UsedUp
	}
	return answer
}

// Ended is what a live answer becomes once its link is used up or past its end.
func (a Answer) Ended() Answer {
	if a.Control.Fallback == "" {
		return Answer{Outcome: Gone, LinkID: a.LinkID}
	}
	a.Outcome, a.Destination, a.Location = Fallback, a.Control.Fallback, destination.Location(a.Control.Fallback)
	a.WebLocation = a.webLocation()
	return a
}

// webLocation is the link's web page, if Location opens an app.
func (a Answer) webLocation() string {
	if a.Control.WebURL == "" || !destination.ForApp(a.Location) {
		return ""
	}
	return destination.Location(a.Control.WebURL)
}

// passesPosts reports whether a client that posts to the link is told to post to its destination.
func (a Answer) passesPosts() bool {
	return a.Outcome == Live && a.Control != nil && a.Control.PasswordHash == "" &&
		(a.Control.Status == http.StatusTemporaryRedirect || a.Control.Status == http.StatusPermanentRedirect)
}
