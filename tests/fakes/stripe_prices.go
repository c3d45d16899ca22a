package fakes

import (
	"net/http"
	"strconv"
)

// StripePrice is a recurring price.
type StripePrice struct {
	// Amount is in the currency's smallest unit.
	Amount             int64
	Currency, Interval string
	// IntervalCount is 1 if it is left out.
	IntervalCount int64
	// OtherCurrencies has the amounts of a price that is sold in several.
	OtherCurrencies map[string]int64
	// Package is how many units the amount buys, if it is more than one. Part of a package costs a whole one.
	Package          int64
	Tiered, Archived bool
}

// PutPrice adds a price, or replaces one.
func (s *Stripe) PutPrice(id string, price StripePrice) { s.locked(func() { s.prices[id] = price }) }

// PriceReads counts the calls that have fetched a price.
func (s *Stripe) PriceReads() (count int) {
	s.locked(func() { count = s.priceReads })
	return count
}

func (s *Stripe) priceObject(id string) stripeObject {
	price := s.prices[id]
	reply := stripeObject{
		"id": id, "object": "price", "active": !price.Archived, "type": "recurring", "currency": price.Currency, "billing_scheme": "per_unit",
		"unit_amount": price.Amount, "unit_amount_decimal": strconv.FormatInt(price.Amount, 10), "transform_quantity": nil,
		"recurring": stripeObject{"interval": price.Interval, "interval_count": max(price.IntervalCount, 1), "usage_type": "licensed"},
	}
	if price.Tiered {
		reply["billing_scheme"], reply["unit_amount"], reply["unit_amount_decimal"] = "tiered", nil, nil
	}
	if price.Package > 0 {
		reply["transform_quantity"] = stripeObject{"divide_by": price.Package, "round": "up"}
	}
	return reply
}

// getPrice gives the other currencies only when asked to.
func (s *Stripe) getPrice(r *http.Request) (int, stripeObject) {
	s.priceReads++
	id := r.PathValue("id")
	price, known := s.prices[id]
	if !known {
		return stripeMissing("price", "id", id)
	}
	reply := s.priceObject(id)
	if r.FormValue("expand[0]") == "currency_options" {
		options := stripeObject{}
		for currency, amount := range price.OtherCurrencies {
			options[currency] = stripeObject{"unit_amount": amount, "unit_amount_decimal": strconv.FormatInt(amount, 10)}
		}
		reply["currency_options"] = options
	}
	return http.StatusOK, reply
}
