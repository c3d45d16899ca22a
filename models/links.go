package models

import (
	"strconv"
	"strings"
	"time"
)

// DefaultDomain is the domain id of Terse's own host.
const DefaultDomain = 0

// Link is a destination with a short name.
type Link struct {
	ID          int64
	WorkspaceID int64
	DomainID    int64
	// Code is the current name. Slugs holds it too, with the earlier ones.
	Code string
	// Aliased says that the owner chose Code.
	Aliased bool
	// Destination is stored as it was typed.
	Destination string
	// Site and MatchKey are the destination in the form that blocks are compared with.
	Site     string
	MatchKey string
	Title    string
	Notes    string
	// Labels is what a search finds the link by, beginning with its code.
	Labels string
	// Archived only keeps the link out of the dashboard's list.
	Archived bool
	// PreviewImage repeats that of Control, for an index to find the images that are in use.
	PreviewImage string
	// DedupeKey is set while shortening the same URL again should return this link.
	DedupeKey []byte `gorm:"column:repeat_key"`
	// HoldsSlot marks the link as counted in its owner's URLCount.
	HoldsSlot bool
	// RequestedExpiry is what the owner asked for, and ExpiresAt is what the tier allows of it.
	RequestedExpiry *time.Time
	ExpiresAt       *time.Time
	// Control is nil for a plain link.
	Control *Control
	// UsedClicks counts against the click limit. Visits raise it without the owner's lock, so saving a link leaves it alone.
	UsedClicks int64 `gorm:"->"`
	// ImportedClicks is what the link had where it came from. No report counts them.
	ImportedClicks int64
	CreatedBy      int64
	CheckedAt      time.Time
	CreatedAt      time.Time
	UpdatedAt      time.Time
}

// Expired reports whether the link has reached its end, and that of any fallback.
func (l Link) Expired(now time.Time) bool { return l.ExpiresAt != nil && !now.Before(*l.ExpiresAt) }

// SlugKind says how the link's current name is matched.
func (l Link) SlugKind() SlugKind {
	if l.Aliased {
		return SlugAlias
	}
	return SlugCode
}

// LinkTag is one label on a link.
type LinkTag struct {
	LinkID      int64  `gorm:"primaryKey;autoIncrement:false"`
	Folded      string `gorm:"primaryKey"`
	Name        string
	Position    int
	WorkspaceID int64
}

// TagColor is the colour of a workspace's tag.
type TagColor struct {
	WorkspaceID int64  `gorm:"primaryKey;autoIncrement:false"`
	Folded      string `gorm:"primaryKey"`
	Color       string
}

// SlugKind decides how a name is matched.
type SlugKind string

// An alias is found in any case, and a code by its exact case.
const (
	SlugAlias SlugKind = "alias"
	SlugCode  SlugKind = "code"
	// SlugFolder is no name. Its row, such as acme/, says which workspace has the names beneath a first segment.
	SlugFolder SlugKind = "folder"
)

// Slug is a name that a link has or had.
type Slug struct {
	DomainID int64  `gorm:"primaryKey;autoIncrement:false"`
	Folded   string `gorm:"primaryKey"`
	Name     string `gorm:"primaryKey"`
	Kind     SlugKind
	// LinkID is nil for a tombstone, which keeps a printed link from passing to a stranger.
	LinkID      *int64
	WorkspaceID int64
	// Position orders a link's names from its first to its current one.
	Position int
}

// BlockScope says how much a block stops.
type BlockScope string

// The scopes of a block.
const (
	BlockHost   BlockScope = "host"
	BlockPrefix BlockScope = "prefix"
	BlockLink   BlockScope = "link"
	BlockOwner  BlockScope = "owner"
)

// Block stops the links that have its Anchor and whose MatchKey begins with its own.
type Block struct {
	ID    int64
	Scope BlockScope
	// Pattern is the block as people read it.
	Pattern  string
	Anchor   string
	MatchKey string
	Source   string
	Reason   string
	// Threat is what a source suspects, such as "phishing".
	Threat string
	// ExpiresAt is when a source's verdict must be looked up again.
	ExpiresAt *time.Time
	CreatedAt time.Time
}

// SubjectID is the id of the link or the owner, for a block of that scope.
func (b Block) SubjectID() int64 {
	_, number, _ := strings.Cut(b.Anchor, ":")
	id, _ := strconv.ParseInt(number, 10, 64)
	return id
}

// ChangeKind says which cached answers a change outdates.
type ChangeKind string

// The kinds of change.
const (
	ChangeSlug       ChangeKind = "slug"
	ChangeOwner      ChangeKind = "owner"
	ChangeSite       ChangeKind = "site"
	ChangeEverything ChangeKind = "everything"
)

// Change is a row of the change feed.
type Change struct {
	Position int64 `gorm:"primaryKey;autoIncrement:false"`
	Kind     ChangeKind
	DomainID int64
	// Folded is a slug's key, or a site.
	Folded    string
	OwnerID   int64
	CreatedAt time.Time
}
