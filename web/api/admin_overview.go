package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/admin/dailycounts"
	"terse/app/billing"
	"terse/app/reputation"
)

// Overview is the whole installation.
type Overview struct {
	Users          int64         `json:"users"`
	LiveLinks      int64         `json:"live_links"`
	Blocks         int64         `json:"blocks"`
	OpenReports    int64         `json:"open_reports" doc:"Those in the queue, whose links no block stops."`
	ReadsPerWrite  *float64      `json:"reads_per_write" doc:"Redirects for each link made in these days, or null if none was made."`
	Series         []OverviewDay `json:"series" nullable:"false"`
	Sources        []SourceState `json:"sources" nullable:"false" doc:"Empty if no outside source is configured."`
	Services       []SourceState `json:"services" nullable:"false" doc:"Sign-in providers, Redis, the replica, SMTP and Stripe, as far as they are configured. A node tries them once a minute at most."`
	SignUps        int64         `json:"sign_ups" doc:"Accounts made in these days, even if deleted since."`
	ActiveAccounts int64         `json:"active_accounts" doc:"Accounts that used the dashboard or an API key in these days."`
	Billing        *Revenue      `json:"billing,omitempty" doc:"Absent unless Stripe is set up."`
}

// Revenue is what subscriptions bring in.
type Revenue struct {
	PayingAccounts int64   `json:"paying_accounts" doc:"Those whose subscription Stripe charges for now. Trials and granted tiers do not count."`
	Ending         int64   `json:"ending_accounts" doc:"Paying accounts whose subscription is set to end."`
	Unknown        int64   `json:"accounts_of_unknown_amount" doc:"Paying accounts that mrr leaves out: their price is tiered or metered, or not fetched yet."`
	Monthly        []Money `json:"mrr" nullable:"false" doc:"Monthly recurring revenue in each currency, before discounts and tax."`
	Cancellations  int64   `json:"cancellations" doc:"Subscriptions that ended in these days."`
}

// Money is an amount of one currency.
type Money struct {
	Currency string `json:"currency" example:"usd"`
	Amount   int64  `json:"amount" example:"950" doc:"In the currency's smallest unit, as Stripe counts it."`
	Text     string `json:"text" example:"$9.50"`
}

// OverviewDay is what was made and served in one UTC day.
type OverviewDay struct {
	Start     time.Time `json:"start"`
	Links     int64     `json:"links"`
	Redirects int64     `json:"redirects"`
	Users     int64     `json:"users"`
	Blocks    int64     `json:"blocks"`
}

// SourceState is what the installation last saw of an outside source.
type SourceState struct {
	Name        string     `json:"name"`
	Health      string     `json:"health"`
	Detail      string     `json:"detail"`
	LastContact *time.Time `json:"last_contact"`
	HeldBack    []string   `json:"held_back,omitempty" doc:"The first 1,000 shared hosts that a feed lists, and is not allowed to block."`
}

func (h *Handler) mountAdminOverview() {
	operation(h, huma.Operation{
		OperationID: "getOverview", Method: http.MethodGet, Path: adminPath + "/overview",
		Summary: "Get the totals, the last days and the state of each source", Tags: adminSiteTag,
	}, h.overview)
}

func (h *Handler) overview(c call, in *struct {
	Days int `query:"days" minimum:"1" maximum:"365" default:"30"`
},
) (*struct{ Body Overview }, error) {
	found, err := h.Admin.Overview(c, c.actor, in.Days)
	if err != nil {
		return nil, err
	}
	revenue, err := h.Billing.Revenue(c, c.actor, found.Days[0].Start)
	body := Overview{
		Users: found.Users, LiveLinks: found.LiveLinks, Blocks: found.Blocks, OpenReports: found.OpenReports,
		ReadsPerWrite: found.ReadsPerWrite(), Sources: statesOf(found.Sources), Services: statesOf(found.Services),
		SignUps: found.Sum[dailycounts.Users], ActiveAccounts: found.Active, Billing: revenueOf(revenue),
	}
	for _, day := range found.Days {
		body.Series = append(body.Series, OverviewDay{
			Start: day.Start, Links: day.Counts[dailycounts.Links], Redirects: day.Counts[dailycounts.Redirects],
			Users: day.Counts[dailycounts.Users], Blocks: day.Counts[dailycounts.Blocks],
		})
	}
	return &struct{ Body Overview }{body}, err
}

func revenueOf(found *billing.Revenue) *Revenue {
	if found == nil {
		return nil
	}
	revenue := Revenue{
		PayingAccounts: found.Paying, Ending: found.Ending, Unknown: found.Unknown, Monthly: []Money{}, Cancellations: found.Cancellations,
	}
	for _, sum := range found.Monthly {
		revenue.Monthly = append(revenue.Monthly, Money{Currency: sum.Currency, Amount: sum.Amount, Text: sum.String()})
	}
	return &revenue
}

func statesOf(found []reputation.State) []SourceState {
	states := make([]SourceState, len(found))
	for i, source := range found {
		states[i] = SourceState{
			Name: source.Name, Health: string(source.Health), Detail: source.Detail, LastContact: source.At, HeldBack: source.HeldBack,
		}
	}
	return states
}
