// Package events queues webhook deliveries in the transaction that gives cause for them, so that a
// change and its news are committed together or not at all. Package webhooks sends them.
package events

import (
	"crypto/rand"
	"encoding/json"
	"time"

	"terse/models"
)

// The events, as receivers know them.
const (
	LinkCreated = "link.created"
	LinkUpdated = "link.updated"
	LinkDeleted = "link.deleted"
	LinkExpired = "link.expired"
	LinkBlocked = "link.blocked"
	LinkClicked = "link.clicked"
	// ConversionCreated is not sent for a repeat.
	ConversionCreated = "conversion.created"
	// Test is sent on request, whatever a webhook listens for.
	Test = "webhook.test"
)

// All lists the events that a webhook can listen for.
var All = []string{LinkCreated, LinkUpdated, LinkDeleted, LinkExpired, LinkBlocked, LinkClicked, ConversionCreated}

// Data is what an event says. An event about one link has Link, a batch of clicks has Links, and a conversion has its Link too.
type Data struct {
	WorkspaceID int64 `json:"workspace_id"`
	*Link
	Links      []Clicks    `json:"links,omitempty"`
	Conversion *Conversion `json:"conversion,omitempty"`
}

// Name identifies a link.
type Name struct {
	ID   int64  `json:"id"`
	Code string `json:"code"`
	// Domain is empty on Terse's own host.
	Domain string `json:"domain,omitempty"`
	// ShortURL is filled in by the sender, which knows the public address.
	ShortURL string `json:"short_url,omitempty"`
}

// Link is a link as it was at the event, under the API's names.
type Link struct {
	Name
	LongURL        string     `json:"long_url"`
	Title          string     `json:"title"`
	Tags           []string   `json:"tags"`
	ExpirationDate *time.Time `json:"expiration_date"`
	CreatedAt      time.Time  `json:"created_at"`
	BlockReason    string     `json:"block_reason,omitempty"`
}

// Clicks is one link's share of a batch.
type Clicks struct {
	Name
	Clicks  int       `json:"clicks"`
	FirstAt time.Time `json:"first_at"`
	LastAt  time.Time `json:"last_at"`
}

// NewDelivery returns a delivery that is due at once.
func NewDelivery(webhookID int64, event string, data Data, now time.Time) (models.WebhookDelivery, error) {
	encoded, err := json.Marshal(data)
	return models.WebhookDelivery{
		WebhookID: webhookID, MessageID: "msg_" + rand.Text(), Event: event, Data: string(encoded), DueAt: &now, CreatedAt: now,
	}, err
}
