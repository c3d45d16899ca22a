package models

import (
	"crypto/sha256"
	"time"
)

// DefaultTier is the lowest tier, which a new user gets unless the site names another.
const DefaultTier = "free"

// Tier is a set of limits that admins edit.
type Tier struct {
	ID       int64
	Name     string
	MaxLinks int
	// LifetimeDays is 0 when links have no end.
	LifetimeDays int
	// CreateRate is the number of creates allowed in 30 seconds.
	CreateRate int
	// DetailDays is how long the breakdowns of clicks are kept.
	DetailDays int
	// These are for each workspace. MaxMembers counts the owner.
	MaxMembers, MaxDomains, MaxWebhooks int
	// Listed tiers are shown to the public.
	Listed bool
	// StripePrice is the id of the price at which the tier is sold, if it is.
	StripePrice string
	// PriceText is what the public is told that the tier costs, unless Stripe sells it.
	PriceText string
}

// LifetimeEnd is when a link made or renewed at now expires, or nil if it never does.
func (t Tier) LifetimeEnd(now time.Time) *time.Time {
	if t.LifetimeDays == 0 {
		return nil
	}
	return new(now.Truncate(time.Second).AddDate(0, 0, t.LifetimeDays))
}

// User is a person with an account.
type User struct {
	ID int64
	// Email is display text. EmailKey is its lower-case form, and is set only when an admin gave
	// the address or a provider vouched for it.
	Email    string
	EmailKey *string
	Name     string
	TierID   int64
	// URLCount equals the links in the user's workspaces that hold a slot.
	URLCount int
	// LinkLimit replaces the tier's MaxLinks for this user.
	LinkLimit   *int
	Admin       bool
	TimeZone    string
	SuspendedAt *time.Time
	CreatedAt   time.Time
	// LastWorkspaceID is where they last switched to, or 0. They may have left it since.
	LastWorkspaceID int64
}

// Identity ties a provider's subject to a user.
type Identity struct {
	Provider  string `gorm:"primaryKey"`
	Subject   string `gorm:"primaryKey"`
	UserID    int64
	CreatedAt time.Time
}

// Workspace is the tenant.
type Workspace struct {
	ID        int64
	OwnerID   int64
	Name      string
	CreatedAt time.Time
}

// Session is a signed-in browser.
type Session struct {
	ID          int64
	TokenHash   []byte
	UserID      int64
	WorkspaceID int64
	UserAgent   string
	CreatedAt   time.Time
	ExpiresAt   time.Time
	ByPasskey   bool
	// LookingAt is a customer's workspace, which an admin sees in place of their own until LookingUntil.
	LookingAt    int64
	LookingUntil *time.Time
}

// LoginLink is a one-time way in. With no user, it makes the first admin.
type LoginLink struct {
	TokenHash []byte `gorm:"primaryKey"`
	UserID    *int64
	ExpiresAt time.Time
}

// APIKey lets a program act as a user in one workspace.
type APIKey struct {
	ID          int64
	TokenHash   []byte
	UserID      int64
	WorkspaceID int64
	Name        string
	// Prefix is the start of the key, by which its owner can tell it from others.
	Prefix     string
	ReadOnly   bool
	CreatedAt  time.Time
	LastUsedAt *time.Time
}

// HashToken is all that is stored of a token. A fast hash is enough, because tokens are 128 random
// bits and cannot be guessed.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
