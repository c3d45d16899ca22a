package models

import "time"

// PoolOwnerID is the row of users that owns the links made without an account. People have positive ids.
const PoolOwnerID = -1

// AnonymousTier governs the pool. Its MaxLinks is for each address and day.
const AnonymousTier = "anonymous"

// NewAnonymousTier returns that tier as it starts out.
func NewAnonymousTier() Tier {
	return Tier{Name: AnonymousTier, MaxLinks: 10, LifetimeDays: 7, CreateRate: 20}
}

// AnonymousSource stands for a caller with no account, by keyed hashes.
type AnonymousSource struct {
	AddressHash string
	// BrowserHash covers the browser's headers and the wider network.
	BrowserHash string
}

// AnonymousUse says who first made a link of the pool.
type AnonymousUse struct {
	ID int64
	// LinkID is nil while the link is being made.
	LinkID *int64
	AnonymousSource
	CreatedAt time.Time
}

// AnonymousBlock stops everything that comes from either hash.
type AnonymousBlock struct {
	ID int64
	AnonymousSource
	Reason    string
	CreatedAt time.Time
}
