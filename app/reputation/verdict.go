package reputation

import "time"

// Verdict is one source's answer about one destination.
type Verdict struct {
	Listed bool
	// Threat names what a listed destination is suspected of, in words that fit a sentence: "phishing".
	Threat string
	// ExpiresAt is when a listing must be looked up again. It is zero if the source gave no time.
	ExpiresAt time.Time
}
