package models

import "time"

// Customer is a user as Stripe knows them.
type Customer struct {
	UserID   int64 `gorm:"primaryKey;autoIncrement:false"`
	StripeID string
	// CheckoutID is the only Checkout session that the user can still pay in, if they can in any.
	CheckoutID string
	// CheckoutTierID is what that session sells, until CheckoutEndsAt at the latest.
	CheckoutTierID *int64
	CheckoutEndsAt *time.Time
	// GrantedTierID is the tier that the user has without paying.
	GrantedTierID int64
	Subscription  `gorm:"embedded"`
	// Fetches from Stripe are numbered as they begin, so that a slow one cannot overwrite a later one.
	FetchesBegun, FetchSaved int64
	// CheckAt is when to fetch again, should no event come.
	CheckAt time.Time
	// WarnedAt is when the user last heard that the subscription is about to lapse.
	WarnedAt *time.Time
}

// Subscription is what Stripe last said. It is zero if the customer has none that is still running.
type Subscription struct {
	SubscriptionID string
	Status         string
	Price          string
	// TierID is nil if the price is no tier's.
	TierID   *int64
	RenewsAt *time.Time
	// EndsAt is set by a cancellation, and GraceEndsAt by a failed payment.
	EndsAt, GraceEndsAt *time.Time
	// Monthly is what it comes to in a month, in the Currency's smallest unit. It is nil if that is not known.
	Monthly  *float64
	Currency string
}

// Price is what Stripe last said of a tier's price.
type Price struct {
	StripeID string `gorm:"primaryKey"`
	Currency string
	// Amount is in the currency's smallest unit. It is nil unless the price can be bought, and at a fixed amount.
	Amount        *int64
	IntervalUnit  string
	IntervalCount int64
	// CheckAt is when to fetch it again.
	CheckAt time.Time
}

// Cancellation is the end of a subscription. It outlasts a deleted account, so it names nobody.
type Cancellation struct {
	SubscriptionHash []byte `gorm:"primaryKey"`
	EndedAt          time.Time
}

// UpgradeRequest is a user's wish for a tier, until an admin decides.
type UpgradeRequest struct {
	ID        int64
	UserID    int64
	TierID    int64
	Note      string
	CreatedAt time.Time
}

// DetailHold keeps a workspace's click detail for a while after a downgrade.
type DetailHold struct {
	WorkspaceID int64 `gorm:"primaryKey;autoIncrement:false"`
	// FirstDay is the oldest UTC day that is kept, counted from the Unix epoch.
	FirstDay int64 `gorm:"primaryKey;autoIncrement:false"`
	EndsAt   time.Time
}
