package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/plans"
	"terse/internal/paging"
	"terse/web/page"
)

var adminTiersTag = []string{"Admin: tiers"}

// TierLimits mirrors plans.TierChanges, so a limit cannot be added to one alone.
type TierLimits struct {
	Links      *int    `json:"links,omitempty" doc:"Live links for each user. 1000000000 stands for no limit."`
	Days       *int    `json:"days,omitempty" doc:"How long a link lasts, or 0 for no end."`
	Rate       *int    `json:"rate,omitempty" doc:"Creates in 30 seconds."`
	DetailDays *int    `json:"detail_days,omitempty" doc:"Days for which breakdowns of clicks are kept."`
	Members    *int    `json:"members,omitempty" doc:"Members of each workspace, counting its owner."`
	Domains    *int    `json:"domains,omitempty" doc:"Custom domains of each workspace."`
	Webhooks   *int    `json:"webhooks,omitempty" doc:"Webhooks of each workspace."`
	Listed     *bool   `json:"listed,omitempty" doc:"Whether the tier is shown to the public."`
	Price      *string `json:"price,omitempty" doc:"The id of the recurring Stripe price at which it is sold. Send an empty one to stop selling it."`
	PriceText  *string `json:"price_text,omitempty" doc:"The price to show unless Stripe sells it, in up to 40 characters. Send an empty one to show none."`
}

// NewTier is a name with limits.
type NewTier struct {
	Name string `json:"name" example:"team"`
	TierLimits
}

// Tier is a tier with its use.
type Tier struct {
	NewTier
	Users     int64 `json:"users"`
	LiveLinks int64 `json:"live_links"`
}

// TierImpact is a tier as a change leaves it.
type TierImpact struct {
	Tier
	Changes   []string `json:"changes" nullable:"false"`
	OverQuota int64    `json:"users_over_quota" doc:"They keep their links, but cannot add any."`
	EndSooner int64    `json:"links_ending_sooner"`
}

// TierEdit is a change to a tier.
type TierEdit struct {
	Name   string `path:"name"`
	DryRun bool   `query:"dry_run" doc:"Say what the change would touch, and save nothing."`
	Body   TierLimits
}

func (h *Handler) mountAdminTiers() {
	const tiers = adminPath + "/tiers"
	operation(h, huma.Operation{
		OperationID: "listTiers", Method: http.MethodGet, Path: tiers, Summary: "List every tier", Tags: adminTiersTag,
	}, func(c call, _ *struct{}) (*struct{ Body PageOf[Tier] }, error) {
		usages, err := h.Plans.Usages(c, c.actor)
		return pageBody(paging.Page[plans.Usage]{Items: usages}, tierOf), err
	})
	operation(h, huma.Operation{
		OperationID: "addTier", Method: http.MethodPost, Path: tiers, Summary: "Add a tier",
		Tags: adminTiersTag, DefaultStatus: http.StatusCreated,
		Description: "An absent limit is taken from the free tier.",
	}, func(c call, in *struct{ Body NewTier }) (*struct{ Body Tier }, error) {
		tier, err := h.Plans.AddTier(c, c.actor, in.Body.Name, plans.TierChanges(in.Body.TierLimits))
		return &struct{ Body Tier }{tierOf(plans.Usage{Tier: tier})}, err
	})
	operation(h, huma.Operation{
		OperationID: "updateTier", Method: http.MethodPatch, Path: tiers + "/{name}",
		Summary: "Change a tier, or see what that would touch", Tags: adminTiersTag,
		Description: "An absent limit keeps its value. Live links get a new lifetime from today.",
	}, h.updateTier)
	operation(h, huma.Operation{
		OperationID: "deleteTier", Method: http.MethodDelete, Path: tiers + "/{name}", Summary: "Delete a tier", Tags: adminTiersTag,
		Description: "While anything uses the tier, the answer is a 409 that says what.",
	}, func(c call, in *struct {
		Name string `path:"name"`
	},
	) (*struct{}, error) {
		return nil, h.Plans.DeleteTier(c, c.actor, page.Param(c.echo, in.Name))
	})
}

func (h *Handler) updateTier(c call, in *TierEdit) (*struct{ Body TierImpact }, error) {
	name, edits := page.Param(c.echo, in.Name), plans.TierChanges(in.Body)
	impact, err := h.Plans.Preview(c, c.actor, name, edits)
	if err == nil && !in.DryRun {
		impact.Tier, err = h.Plans.SetTier(c, c.actor, name, edits)
	}
	return &struct{ Body TierImpact }{TierImpact{
		Tier: tierOf(impact.Usage), Changes: append([]string{}, impact.Differences...), OverQuota: impact.OverQuota, EndSooner: impact.EndSooner,
	}}, err
}

func tierOf(tier plans.Usage) Tier {
	limits := TierLimits{
		Links: &tier.MaxLinks, Days: &tier.LifetimeDays, Rate: &tier.CreateRate, DetailDays: &tier.DetailDays,
		Members: &tier.MaxMembers, Domains: &tier.MaxDomains, Webhooks: &tier.MaxWebhooks, Listed: &tier.Listed,
	}
	if tier.StripePrice != "" {
		limits.Price = &tier.StripePrice
	}
	if tier.PriceText != "" {
		limits.PriceText = &tier.PriceText
	}
	return Tier{NewTier: NewTier{Name: tier.Name, TierLimits: limits}, Users: tier.Users, LiveLinks: tier.Links}
}
