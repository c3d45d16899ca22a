package models

import "time"

// ErasureState is how far a deletion has come.
type ErasureState string

// The first two states are unfinished, and only they have a user.
const (
	// ErasureWaiting has changed nothing yet, because the subscription must be cancelled first.
	ErasureWaiting ErasureState = "waiting"
	// ErasureRunning has closed the account, and is removing its workspaces.
	ErasureRunning ErasureState = "running"
	ErasureDone    ErasureState = "done"
	// ErasureDetached has removed what came from a provider, from an account that does not depend on it.
	ErasureDetached ErasureState = "detached"
	// ErasureUnknown found no account.
	ErasureUnknown ErasureState = "unknown"
	ErasureRefused ErasureState = "refused"
)

// Erasure is a request to delete an account, and afterwards its receipt.
type Erasure struct {
	Code   string `gorm:"primaryKey"`
	UserID *int64
	State  ErasureState
	// Reason says why it was refused.
	Reason    string
	CreatedAt time.Time
}
