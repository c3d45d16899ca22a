package fakes

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

type stripeSession struct {
	id, customer, price, status    string
	successURL, cancelURL          string
	metadata, subscriptionMetadata map[string]string
	expires                        time.Time
}

type stripePortal struct{ customer, returnURL string }

func bracketed(r *http.Request, prefix string) map[string]string {
	found := map[string]string{}
	for name := range r.Form {
		if key, ok := strings.CutPrefix(name, prefix+"["); ok {
			found[strings.TrimSuffix(key, "]")] = r.Form.Get(name)
		}
	}
	return found
}

func (s *Stripe) createSession(r *http.Request) (int, stripeObject) {
	customer, price := r.FormValue("customer"), r.FormValue("line_items[0][price]")
	switch {
	case !s.customers[customer]:
		return stripeMissing("customer", "customer", customer)
	case s.prices[price].Currency == "":
		return stripeMissing("price", "line_items[0][price]", price)
	case r.FormValue("mode") != "subscription":
		return stripeRefusal(http.StatusBadRequest, "", "mode", "A recurring price needs subscription mode.")
	case r.FormValue("line_items[0][quantity]") == "" || r.FormValue("success_url") == "":
		return stripeRefusal(http.StatusBadRequest, "parameter_missing", "", "Missing required param.")
	}
	session := &stripeSession{
		id: s.newID("cs_test"), customer: customer, price: price, status: "open", expires: s.now().Add(24 * time.Hour),
		successURL: r.FormValue("success_url"), cancelURL: r.FormValue("cancel_url"),
		metadata: bracketed(r, "metadata"), subscriptionMetadata: bracketed(r, "subscription_data[metadata]"),
	}
	s.sessions[session.id] = session
	return http.StatusOK, s.sessionObject(session)
}

func (s *Stripe) session(r *http.Request) *stripeSession {
	session := s.sessions[r.PathValue("id")]
	if session != nil && session.status == "open" && s.now().After(session.expires) {
		session.status = "expired"
	}
	return session
}

func (s *Stripe) sessionObject(session *stripeSession) stripeObject {
	reply := stripeObject{
		"id": session.id, "object": "checkout.session", "mode": "subscription", "status": session.status, "customer": session.customer,
		"metadata": session.metadata, "expires_at": session.expires.Unix(), "payment_status": "unpaid", "url": nil,
	}
	switch session.status {
	case "open":
		reply["url"] = s.URL + "/pay/" + session.id
	case "complete":
		reply["payment_status"] = "paid"
	}
	return reply
}

func (s *Stripe) getSession(r *http.Request) (int, stripeObject) {
	session := s.session(r)
	if session == nil {
		return stripeMissing("checkout.session", "id", r.PathValue("id"))
	}
	return http.StatusOK, s.sessionObject(session)
}

func (s *Stripe) expireSession(r *http.Request) (int, stripeObject) {
	if session := s.session(r); session != nil {
		if session.status != "open" {
			return stripeRefusal(http.StatusBadRequest, "", "", "Only Checkout Sessions with a status in [\"open\"] can be expired.")
		}
		session.status = "expired"
	}
	return s.getSession(r)
}

// checkoutPage takes a payment in any open session: Stripe does not mind a second subscription.
func (s *Stripe) checkoutPage(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch session := s.session(r); {
	case session == nil || session.status != "open":
		http.Error(w, "You're all done here", http.StatusGone)
	case r.Method == http.MethodGet:
		_, _ = fmt.Fprintf(w, `<!DOCTYPE html><h1>Checkout</h1>`+
			`<form method="post"><button id="pay">Subscribe</button></form><a id="back" href=%q>Back</a>`, session.cancelURL)
	default:
		session.status = "complete"
		subscription := &StripeSubscription{
			Status: "active", Price: session.price, Quantity: 1, PeriodEnd: s.now().Add(StripePeriod),
			id: s.newID("sub"), customer: session.customer, metadata: session.subscriptionMetadata,
		}
		s.subscriptions = append(s.subscriptions, subscription)
		s.emit("customer.subscription.created", s.subscriptionObject(subscription))
		s.emit("invoice.paid", s.invoice(subscription))
		s.emit("checkout.session.completed", s.sessionObject(session))
		http.Redirect(w, r, session.successURL, http.StatusSeeOther)
	}
}

func (s *Stripe) createPortal(r *http.Request) (int, stripeObject) {
	portal, id := stripePortal{customer: r.FormValue("customer"), returnURL: r.FormValue("return_url")}, s.newID("bps")
	if !s.customers[portal.customer] {
		return stripeMissing("customer", "customer", portal.customer)
	}
	s.portals[id] = portal
	return http.StatusOK, stripeObject{
		"id": id, "object": "billing_portal.session", "customer": portal.customer, "url": s.URL + "/portal/" + id,
	}
}

// portalPage cancels as flexible billing mode does: by cancel_at, with cancel_at_period_end left false.
func (s *Stripe) portalPage(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	portal, found := s.portals[r.PathValue("id")]
	switch {
	case !found:
		http.NotFound(w, r)
	case r.Method == http.MethodGet:
		_, _ = fmt.Fprint(w, `<!DOCTYPE html><h1>Portal</h1><form method="post"><button id="cancel">Cancel subscription</button></form>`)
	default:
		for _, subscription := range s.subscriptions {
			if subscription.customer == portal.customer && subscription.Status != "canceled" {
				subscription.CancelAt = subscription.PeriodEnd
				s.emit("customer.subscription.updated", s.subscriptionObject(subscription))
			}
		}
		http.Redirect(w, r, portal.returnURL, http.StatusSeeOther)
	}
}
