package models

import "time"

// MailedLink is a one-time link that someone has asked for by e-mail. Whoever opens it has shown that the address is theirs.
type MailedLink struct {
	ID    int64
	Email string
	// UserID is set if the link confirms that account's address. Otherwise it signs in.
	UserID *int64
	// Next is the page to go on to.
	Next string
	// TokenHash is set when the link is sent, and DueAt is nil once it has been.
	TokenHash []byte
	DueAt     *time.Time
	ExpiresAt time.Time
}

// Passkey is a WebAuthn credential with which a user signs in.
type Passkey struct {
	ID           int64
	UserID       int64
	CredentialID []byte
	// Handle is the random number by which authenticators know the account.
	Handle []byte
	// Credential is go-webauthn's record, as JSON.
	Credential string
	Name       string
	CreatedAt  time.Time
	LastUsedAt *time.Time
}

// PasskeyChallenge waits for an authenticator's answer, which spends it.
type PasskeyChallenge struct {
	TokenHash []byte `gorm:"primaryKey"`
	// UserID is who is adding a passkey, or 0 for a sign-in.
	UserID int64
	// Ceremony is go-webauthn's session data, as JSON.
	Ceremony  string
	ExpiresAt time.Time
}
