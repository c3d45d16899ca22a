package fakes

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// StripeSubscription is a subscription with one item.
type StripeSubscription struct {
	Status, Price       string
	PeriodEnd, CancelAt time.Time
	CancelAtPeriodEnd   bool

	Quantity int64
	// Currency is empty for the price's own.
	Currency         string
	CollectionPaused bool

	id, customer string
	metadata     map[string]string
	endedAt      time.Time
}

func (s *Stripe) subscriptionObject(from *StripeSubscription) stripeObject {
	item := stripeObject{
		"object": "subscription_item", "current_period_end": from.PeriodEnd.Unix(), "price": s.priceObject(from.Price), "quantity": from.Quantity,
	}
	reply := stripeObject{
		"id": from.id, "object": "subscription", "customer": from.customer, "status": from.Status, "metadata": from.metadata,
		"currency": cmp.Or(from.Currency, s.prices[from.Price].Currency), "ended_at": nil, "pause_collection": nil,
		"cancel_at": nil, "cancel_at_period_end": from.CancelAtPeriodEnd, "items": stripeObject{"object": "list", "data": []stripeObject{item}},
	}
	if !from.CancelAt.IsZero() {
		reply["cancel_at"] = from.CancelAt.Unix()
	}
	if from.Status == "canceled" {
		reply["ended_at"] = from.endedAt.Unix()
	}
	if from.CollectionPaused {
		reply["pause_collection"] = stripeObject{"behavior": "void"}
	}
	return reply
}

func (s *Stripe) invoice(subscription *StripeSubscription) stripeObject {
	return stripeObject{
		"id": s.newID("in"), "object": "invoice", "customer": subscription.customer,
		"parent": stripeObject{"subscription_details": stripeObject{"subscription": subscription.id}},
	}
}

// Change edits the newest subscription, as Stripe or its dashboard might.
func (s *Stripe) Change(edit func(*StripeSubscription)) {
	s.locked(func() { s.change(s.subscriptions[len(s.subscriptions)-1], edit) })
}

// SetStatus is Change of the status alone.
func (s *Stripe) SetStatus(status string) {
	s.Change(func(subscription *StripeSubscription) { subscription.Status = status })
}

func (s *Stripe) change(subscription *StripeSubscription, edit func(*StripeSubscription)) {
	kind := "customer.subscription.updated"
	switch edit(subscription); subscription.Status {
	case "canceled":
		kind, subscription.endedAt = "customer.subscription.deleted", cmp.Or(subscription.endedAt, s.now())
	case "past_due":
		s.emit("invoice.payment_failed", s.invoice(subscription))
	}
	s.emit(kind, s.subscriptionObject(subscription))
}

// Statuses lists those of all subscriptions, oldest first.
func (s *Stripe) Statuses() (statuses []string) {
	s.locked(func() {
		s.endCancelled()
		for _, subscription := range s.subscriptions {
			statuses = append(statuses, subscription.Status)
		}
	})
	return statuses
}

func (s *Stripe) endCancelled() {
	for _, subscription := range s.subscriptions {
		end := subscription.CancelAt
		if subscription.CancelAtPeriodEnd {
			end = subscription.PeriodEnd
		}
		if subscription.Status != "canceled" && !end.IsZero() && !s.now().Before(end) {
			s.change(subscription, func(ended *StripeSubscription) { ended.Status, ended.endedAt = "canceled", end })
		}
	}
}

func (s *Stripe) listSubscriptions(r *http.Request) (int, stripeObject) {
	customer := r.FormValue("customer")
	if !s.customers[customer] {
		return stripeMissing("customer", "customer", customer)
	}
	s.endCancelled()
	found := []stripeObject{}
	for _, subscription := range slices.Backward(s.subscriptions) {
		if subscription.customer == customer && (subscription.Status != "canceled" || r.FormValue("status") == "all") {
			found = append(found, s.subscriptionObject(subscription))
		}
	}
	return http.StatusOK, stripeObject{"object": "list", "url": "/v1/subscriptions", "has_more": false, "data": found}
}

func (s *Stripe) cancelSubscription(r *http.Request) (int, stripeObject) {
	for _, subscription := range s.subscriptions {
		if subscription.id == r.PathValue("id") && subscription.Status != "canceled" {
			s.change(subscription, func(ended *StripeSubscription) { ended.Status = "canceled" })
			return http.StatusOK, s.subscriptionObject(subscription)
		}
	}
	return stripeMissing("subscription", "id", r.PathValue("id"))
}

func (s *Stripe) emit(kind string, subject stripeObject) {
	event, err := json.Marshal(stripeObject{
		"id": s.newID("evt"), "object": "event", "api_version": stripeVersion, "created": s.now().Unix(), "livemode": false,
		"type": kind, "data": stripeObject{"object": subject},
	})
	if err != nil {
		s.t.Error(err)
	}
	s.events = append(s.events, string(event))
}

// TakeEvents returns the bodies of the events since the last call, oldest first.
func (s *Stripe) TakeEvents() (events []string) {
	s.locked(func() { events, s.events = s.events, nil })
	return events
}

// StripeSignature is the Stripe-Signature header of an event that is sent at a given time.
func StripeSignature(body string, at time.Time) string {
	mac := hmac.New(sha256.New, []byte(stripeSecret))
	_, _ = fmt.Fprintf(mac, "%d.%s", at.Unix(), body)
	return fmt.Sprintf("t=%d,v1=%x,v0=00", at.Unix(), mac.Sum(nil))
}
