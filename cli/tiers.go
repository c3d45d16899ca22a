package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"terse/app/access"
	"terse/app/plans"
	"terse/models"
	"terse/server"
)

type tierCommands struct {
	Set    tierSetCommand    `cmd:"" help:"Change a tier, or make one that starts from the free tier's limits."`
	List   tierListCommand   `cmd:"" help:"List the tiers."`
	Delete tierDeleteCommand `cmd:"" help:"Delete a tier that nothing uses."`
}

type tierSetCommand struct {
	Name       string  `arg:"" help:"The tier's name."`
	Links      *int    `placeholder:"N" help:"Live links for each user."`
	Days       *string `placeholder:"N|never" help:"How long a link lasts. Live links get the new lifetime from today."`
	Rate       *int    `placeholder:"N" help:"Creates in 30 seconds."`
	DetailDays *int    `placeholder:"N" help:"Days for which breakdowns of clicks are kept."`
	Members    *int    `placeholder:"N" help:"Members of each workspace, counting its owner."`
	Domains    *int    `placeholder:"N" help:"Custom domains of each workspace."`
	Webhooks   *int    `placeholder:"N" help:"Webhooks of each workspace."`
	Listed     *bool   `negatable:"" help:"Whether the tier is shown on the landing page."`
	Price      *string `placeholder:"ID" help:"The recurring Stripe price at which it is sold. Give --price= to stop selling it."`
	PriceText  *string `placeholder:"TEXT" help:"The price to show unless Stripe sells it, such as '€90 a year'. Give --price-text= to show none."`
}

func (c *tierSetCommand) Run(ctx context.Context, node *server.Server) error {
	edits := plans.TierChanges{
		Links: c.Links, Rate: c.Rate, DetailDays: c.DetailDays, Members: c.Members, Domains: c.Domains,
		Webhooks: c.Webhooks, Listed: c.Listed, Price: c.Price, PriceText: c.PriceText,
	}
	if c.Days != nil {
		days, err := strconv.Atoi(*c.Days)
		if !strings.EqualFold(*c.Days, "never") && (err != nil || days < 1) {
			return fmt.Errorf("--days takes a number from 1 up, or never, not %q", *c.Days)
		}
		edits.Days = &days
	}
	tier, err := node.Plans.SetTier(ctx, access.Operator, c.Name, edits)
	return printResult(describeTier(tier), err)
}

type tierDeleteCommand struct {
	Name string `arg:"" help:"The tier's name."`
}

func (c *tierDeleteCommand) Run(ctx context.Context, node *server.Server) error {
	return printResult("Deleted "+c.Name, node.Plans.DeleteTier(ctx, access.Operator, c.Name))
}

type tierListCommand struct{}

func (tierListCommand) Run(ctx context.Context, node *server.Server) error {
	tiers, err := node.Plans.Tiers(ctx)
	for _, tier := range tiers {
		fmt.Println(describeTier(tier))
	}
	return err
}

func describeTier(tier models.Tier) string {
	days := "never"
	if tier.LifetimeDays > 0 {
		days = strconv.Itoa(tier.LifetimeDays)
	}
	price := ""
	if tier.StripePrice != "" {
		price = " price=" + tier.StripePrice
	}
	if tier.PriceText != "" {
		price += " price-text=" + strconv.Quote(tier.PriceText)
	}
	return fmt.Sprintf("%s links=%d days=%s rate=%d detail-days=%d members=%d domains=%d webhooks=%d listed=%t",
		tier.Name, tier.MaxLinks, days, tier.CreateRate, tier.DetailDays, tier.MaxMembers, tier.MaxDomains, tier.MaxWebhooks, tier.Listed) + price
}
