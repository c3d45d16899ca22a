package fakes

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

const (
	stripeKey = "sk_test_fake"
	// StripeLiveKey is valid, but for the account's other mode, which has none of its objects.
	StripeLiveKey = "sk_live_fake"
	stripeSecret  = "whsec_fake"
	stripeVersion = "2026-07-29.dahlia"
	// StripePeriod is the length of every price's billing period.
	StripePeriod = 30 * 24 * time.Hour
)

type stripeObject = map[string]any

// Stripe is Stripe's API with its hosted Checkout and Portal. Events wait until a test delivers them.
type Stripe struct {
	URL string

	t  testing.TB
	mu sync.Mutex
	// now is the clock of billing periods. Signatures use the real one.
	now        func() time.Time
	ids        int
	prices     map[string]StripePrice
	priceReads int
	// customers is false for one that was deleted.
	customers     map[string]bool
	sessions      map[string]*stripeSession
	portals       map[string]stripePortal
	subscriptions []*StripeSubscription
	events        []string
	down          bool
	afterList     func()
}

// NewStripe starts an account that has these prices, each of $9 a month.
func NewStripe(t testing.TB, prices ...string) *Stripe {
	s := &Stripe{
		t: t, now: time.Now, prices: map[string]StripePrice{}, customers: map[string]bool{},
		sessions: map[string]*stripeSession{}, portals: map[string]stripePortal{},
	}
	for _, id := range prices {
		s.PutPrice(id, StripePrice{Amount: 900, Currency: "usd", Interval: "month"})
	}
	routes := http.NewServeMux()
	for pattern, handle := range map[string]func(*http.Request) (int, stripeObject){
		"POST /v1/customers":                     s.createCustomer,
		"GET /v1/customers/{id}":                 s.getCustomer,
		"DELETE /v1/customers/{id}":              s.deleteCustomer,
		"POST /v1/checkout/sessions":             s.createSession,
		"GET /v1/checkout/sessions/{id}":         s.getSession,
		"POST /v1/checkout/sessions/{id}/expire": s.expireSession,
		"POST /v1/billing_portal/sessions":       s.createPortal,
		"GET /v1/prices/{id}":                    s.getPrice,
		"GET /v1/subscriptions":                  s.listSubscriptions,
		"DELETE /v1/subscriptions/{id}":          s.cancelSubscription,
	} {
		routes.HandleFunc(pattern, s.api(handle))
	}
	routes.HandleFunc("/pay/{id}", s.checkoutPage)
	routes.HandleFunc("/portal/{id}", s.portalPage)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Flags point Terse at the fake.
func (s *Stripe) Flags() []string {
	return []string{"--stripe-key=" + stripeKey, "--stripe-webhook-secret=" + stripeSecret, "--stripe-url=" + s.URL}
}

// Environment points a command at the fake.
func (s *Stripe) Environment() []string {
	return []string{"TERSE_STRIPE_KEY=" + stripeKey, "TERSE_STRIPE_WEBHOOK_SECRET=" + stripeSecret, "TERSE_STRIPE_URL=" + s.URL}
}

// UseClock makes billing periods follow a test's clock.
func (s *Stripe) UseClock(now func() time.Time) { s.locked(func() { s.now = now }) }

// SetDown makes every call to the API fail, or work again.
func (s *Stripe) SetDown(down bool) { s.locked(func() { s.down = down }) }

// DelayNextList runs a step after the next list of subscriptions is read, and before it is sent.
func (s *Stripe) DelayNextList(step func()) { s.locked(func() { s.afterList = step }) }

// Customers counts those that are not deleted.
func (s *Stripe) Customers() (count int) {
	s.locked(func() {
		for _, present := range s.customers {
			if present {
				count++
			}
		}
	})
	return count
}

// DeleteCustomers deletes each one, as the dashboard can.
func (s *Stripe) DeleteCustomers() {
	s.locked(func() {
		for id := range s.customers {
			s.remove(id)
		}
	})
}

// Wipe deletes all data, as can be done to a sandbox.
func (s *Stripe) Wipe() {
	s.locked(func() {
		clear(s.customers)
		clear(s.sessions)
		s.subscriptions = nil
	})
}

func (s *Stripe) locked(step func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	step()
}

func (s *Stripe) newID(prefix string) string {
	s.ids++
	return fmt.Sprintf("%s_%014d", prefix, s.ids)
}

func (s *Stripe) api(handle func(*http.Request) (int, stripeObject)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var status int
		var reply stripeObject
		var delay func()
		s.locked(func() {
			switch {
			case s.down:
				status, reply = http.StatusInternalServerError, stripeObject{
					"error": stripeObject{"type": "api_error", "message": "An unknown error occurred"},
				}
			case r.Header.Get("Authorization") == "Bearer "+StripeLiveKey:
				status, reply = inOtherMode(r)
			case r.Header.Get("Authorization") != "Bearer "+stripeKey:
				status, reply = stripeRefusal(http.StatusUnauthorized, "", "", "Invalid API Key provided")
			case r.Header.Get("Stripe-Version") != stripeVersion:
				status, reply = stripeRefusal(http.StatusBadRequest, "", "", "Invalid Stripe API version")
			default:
				status, reply = handle(r)
			}
			if r.URL.Path == "/v1/subscriptions" {
				delay, s.afterList = s.afterList, nil
			}
		})
		if delay != nil {
			delay()
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func stripeRefusal(status int, code, param, message string) (int, stripeObject) {
	return status, stripeObject{"error": stripeObject{"type": "invalid_request_error", "code": code, "param": param, "message": message}}
}

// stripeMissing is a 404 for an id in the path, and a 400 for one in a parameter.
func stripeMissing(kind, param, id string) (int, stripeObject) {
	status := http.StatusBadRequest
	if param == "id" {
		status = http.StatusNotFound
	}
	return stripeRefusal(status, "resource_missing", param, fmt.Sprintf("No such %s: '%s'", kind, id))
}

// inOtherMode refuses a call that names an object.
func inOtherMode(r *http.Request) (int, stripeObject) {
	const hint = "; a similar object exists in test mode, but a live mode key was used to make this request."
	if id := r.PathValue("id"); id != "" {
		return stripeRefusal(http.StatusNotFound, "resource_missing", "id", "No such object: '"+id+"'"+hint)
	}
	return stripeRefusal(http.StatusBadRequest, "resource_missing", "customer", "No such customer: '"+r.FormValue("customer")+"'"+hint)
}

func (s *Stripe) createCustomer(r *http.Request) (int, stripeObject) {
	id := s.newID("cus")
	s.customers[id] = true
	return http.StatusOK, stripeObject{"id": id, "object": "customer", "email": r.FormValue("email")}
}

func (s *Stripe) deleteCustomer(r *http.Request) (int, stripeObject) {
	id := r.PathValue("id")
	if !s.customers[id] {
		return stripeMissing("customer", "id", id)
	}
	s.remove(id)
	return s.getCustomer(r)
}

// getCustomer still finds one that was deleted, unlike every other call.
func (s *Stripe) getCustomer(r *http.Request) (int, stripeObject) {
	id := r.PathValue("id")
	present, known := s.customers[id]
	if !known {
		return stripeMissing("customer", "id", id)
	}
	reply := stripeObject{"id": id, "object": "customer"}
	if !present {
		reply["deleted"] = true
	}
	return http.StatusOK, reply
}

// remove also cancels the customer's subscriptions.
func (s *Stripe) remove(customer string) {
	s.customers[customer] = false
	for _, subscription := range s.subscriptions {
		if subscription.customer == customer && subscription.Status != "canceled" {
			s.change(subscription, func(ended *StripeSubscription) { ended.Status = "canceled" })
		}
	}
}
