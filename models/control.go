package models

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// Control is what makes a link more than a plain redirect. It is stored as JSON, so that the
// lookup of a plain link pays for one empty column.
type Control struct {
	// StartsAt and EndsAt are in Unix seconds, or 0.
	StartsAt int64 `json:"starts_at,omitempty"`
	// EndsAt stands in for RequestedExpiry while there is a Fallback, because such a link
	// keeps its slot until the tier's lifetime is over.
	EndsAt       int64  `json:"ends_at,omitempty"`
	Fallback     string `json:"fallback,omitempty"`
	ForwardQuery bool   `json:"forward_query,omitempty"`
	ForwardPath  bool   `json:"forward_path,omitempty"`
	// Status is that of the redirect, or 0 for 302.
	Status int `json:"status,omitempty"`
	// WebURL is for the visitors who lack the app that a destination opens.
	WebURL  string  `json:"web_url,omitempty"`
	Preview Preview `json:"preview,omitzero"`
	// TrackConversions adds a click id to the destination.
	TrackConversions bool `json:"track_conversions,omitempty"`
	// PasswordHash is bcrypt's.
	PasswordHash string  `json:"password_hash,omitempty"`
	MaxClicks    int64   `json:"max_clicks,omitempty"`
	Rules        []Rule  `json:"rules,omitempty"`
	Split        []Share `json:"split,omitempty"`
}

// Preview is what chat and social sites show of a link.
type Preview struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	// Image is the token of a PreviewImage.
	Image string `json:"image,omitempty"`
}

// Empty reports whether those sites are left to show the destination's own.
func (p Preview) Empty() bool { return p == Preview{} }

// RedirectStatus is 302 unless the owner chose another.
func (c Control) RedirectStatus() int { return cmp.Or(c.Status, http.StatusFound) }

// Rule sends the visitors who meet all of its conditions elsewhere. An empty list is no condition.
type Rule struct {
	Countries []string `json:"countries,omitempty" doc:"ISO 3166 codes, such as DE."`
	Devices   []string `json:"devices,omitempty" doc:"Desktop, Mobile, Tablet, TV or Console."`
	Systems   []string `json:"systems,omitempty" doc:"As the statistics name them, such as iOS, Android, Windows or macOS."`
	Languages []string `json:"languages,omitempty" doc:"Compared with the browser's first language. pt matches pt-BR too."`
	URL       string   `json:"url"`
}

// Share sends a part of the visitors whom no rule takes elsewhere.
type Share struct {
	URL    string `json:"url"`
	Weight int    `json:"weight" doc:"In percent. What the shares leave of 100 goes to long_url."`
}

// Guarded reports whether the destination is kept from those who have not earned a visit.
func (c Control) Guarded() bool { return c.PasswordHash != "" || c.MaxClicks > 0 }

// Empty reports whether the link is a plain one.
func (c Control) Empty() bool {
	return !c.Guarded() && c.StartsAt == 0 && c.Fallback == "" && !c.ForwardQuery && !c.TrackConversions && len(c.Rules)+len(c.Split) == 0 &&
		!c.ForwardPath && c.Status == 0 && c.WebURL == "" && c.Preview.Empty()
}

// Start is nil for a link that works from the moment it is made.
func (c Control) Start() *time.Time { return unixOrNil(c.StartsAt) }

// Alternates is each address beside the link's own that it can send a visitor to.
func (c Control) Alternates() (urls []string) {
	add := func(url string) {
		if url != "" && !slices.Contains(urls, url) {
			urls = append(urls, url)
		}
	}
	for _, rule := range c.Rules {
		add(rule.URL)
	}
	for _, share := range c.Split {
		add(share.URL)
	}
	add(c.Fallback)
	add(c.WebURL)
	return urls
}

func unixOrNil(seconds int64) *time.Time {
	if seconds == 0 {
		return nil
	}
	return new(time.Unix(seconds, 0).UTC())
}

// Controls is the link's Control, which is empty for a plain link.
func (l Link) Controls() Control {
	if l.Control == nil {
		return Control{}
	}
	return *l.Control
}

// Destinations is every address that the link can send a visitor to, its own first.
func (l Link) Destinations() []string {
	alternates := slices.DeleteFunc(l.Controls().Alternates(), func(url string) bool { return url == l.Destination })
	return append([]string{l.Destination}, alternates...)
}

// RequestedEnd is the end that the owner chose, with a fallback or without.
func (l Link) RequestedEnd() *time.Time {
	if end := unixOrNil(l.Controls().EndsAt); end != nil {
		return end
	}
	return l.RequestedExpiry
}

// End is when visitors stop reaching the destination. A fallback serves them from then until ExpiresAt.
func (l Link) End() *time.Time {
	if end := unixOrNil(l.Controls().EndsAt); end != nil && (l.ExpiresAt == nil || end.Before(*l.ExpiresAt)) {
		return end
	}
	return l.ExpiresAt
}

// ControlNumber is the SQL for a number in the Control of the link l, which is NULL where it is 0.
func (db *DB) ControlNumber(key string) string {
	if db.postgres {
		return "(l.control::jsonb ->> '" + key + "')::bigint"
	}
	return "(l.control ->> '" + key + "')"
}

// AlternateDestination is one of Control.Alternates, in the form that blocks are compared with.
type AlternateDestination struct {
	LinkID   int64 `gorm:"primaryKey;autoIncrement:false"`
	Position int   `gorm:"primaryKey;autoIncrement:false"`
	Site     string
	MatchKey string
	// Watched says that the link checker has taken it in.
	Watched bool
}

// TableName keeps the stored name.
func (AlternateDestination) TableName() string { return "link_detours" }

// LinkPass lets a visitor who has spent a click of a link's limit repeat the visit for a moment.
type LinkPass struct {
	LinkID    int64  `gorm:"primaryKey;autoIncrement:false"`
	Mark      []byte `gorm:"primaryKey"`
	ExpiresAt time.Time
}

// LinkEdit is one entry in a link's history.
type LinkEdit struct {
	ID        int64
	LinkID    int64
	UserID    int64
	Changes   []FieldChange `gorm:"serializer:json"`
	CreatedAt time.Time
}

// FieldChange is one field of a link before and after an edit.
type FieldChange struct {
	Field string `json:"field" example:"long_url"`
	From  string `json:"from" doc:"As text, which is empty if the field was not set. A password is never shown."`
	To    string `json:"to"`
}
