package models

import (
	"net/url"
	"strings"
	"time"
)

// Webhook is an address to which a workspace's events are posted.
type Webhook struct {
	ID          int64
	WorkspaceID int64
	URL         string
	// Secret is kept as it is, because signing needs it.
	Secret string
	// Events holds the names that it listens for, separated by spaces.
	Events string
	// DisabledReason is empty while the webhook is on.
	DisabledReason string
	// FailingSince is the first failure after the last success.
	FailingSince *time.Time
	// LeasedUntil keeps other workers away while one is sending.
	LeasedUntil time.Time
	// RestsUntil holds every delivery back, after the receiver has asked for a pause.
	RestsUntil time.Time
	CreatedAt  time.Time
}

// EventNames lists the events that the webhook listens for.
func (w Webhook) EventNames() []string { return strings.Fields(w.Events) }

// Off reports whether the webhook is disabled.
func (w Webhook) Off() bool { return w.DisabledReason != "" }

// Host names the receiver.
func (w Webhook) Host() string {
	parsed, err := url.Parse(w.URL)
	if err != nil {
		return w.URL
	}
	return parsed.Host
}

// WebhookDelivery is one event on its way to one webhook, and afterwards its line in the log.
type WebhookDelivery struct {
	ID        int64
	WebhookID int64
	// MessageID is the same in every attempt, so that a receiver can drop repeats. It is empty in
	// a part of a batch of clicks, which is joined with the other parts before it is sent.
	MessageID string
	Event     string
	// Data is JSON.
	Data string
	// DueAt is the time of the next attempt, or nil if there will be none.
	DueAt       *time.Time
	Delivered   bool
	Attempts    int
	AttemptedAt *time.Time
	// Outcome says how the last attempt ended.
	Outcome   string
	CreatedAt time.Time
}
