package models

import "time"

// IdempotentRequest is a request that came with an Idempotency-Key. Nothing in it can be read without the API key that sent it.
type IdempotentRequest struct {
	ID       string `gorm:"primaryKey"`
	APIKeyID int64
	// Fingerprint and Answer are nil while the request runs.
	Fingerprint []byte
	Answer      []byte
	CreatedAt   time.Time
}
