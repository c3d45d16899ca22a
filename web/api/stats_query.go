package api

import (
	"slices"

	"terse/app/analytics"
)

// ClickQuery chooses a range and narrows its clicks. analytics.ReadFilter reads the filters, which are here for the description.
type ClickQuery struct {
	From        string `query:"from" doc:"The first day, as 2028-10-25. The default makes the range 30 days long."`
	To          string `query:"to" doc:"The last day, which is included. The default is today."`
	Zone        string `query:"tz" doc:"The IANA time zone in which days are cut. The default is UTC."`
	Tag         string `query:"tag" doc:"A name from tags."`
	UTMSource   string `query:"utm_source" doc:"A name from utm_sources."`
	UTMMedium   string `query:"utm_medium" doc:"A name from utm_mediums."`
	UTMCampaign string `query:"utm_campaign" doc:"A name from utm_campaigns."`
	Country     string `query:"country" doc:"A name from countries, such as DE."`
	Region      string `query:"region" doc:"A name from regions."`
	City        string `query:"city" doc:"A name from cities."`
	Referrer    string `query:"referrer" doc:"A name from referrers."`
	Device      string `query:"device" doc:"A name from devices."`
	Browser     string `query:"browser" doc:"A name from browsers."`
	System      string `query:"system" doc:"A name from systems."`
	Destination string `query:"destination" doc:"A name from destinations."`
	Source      string `query:"source" doc:"A name from sources."`
}

// DomainFilter is for a workspace's routes. On a link's, domain says which link is meant.
type DomainFilter struct {
	Domain string `query:"domain" doc:"A name from domains."`
}

func (q *ClickQuery) request(c call, scope analytics.Scope) analytics.Request {
	filter := analytics.ReadFilter(c.echo.QueryParams())
	if scope.LinkID != 0 {
		filter.Links[analytics.Domain] = ""
	}
	return analytics.Request{From: q.From, To: q.To, Zone: q.Zone, Filter: filter}
}

// ignored lists the query's names that a route about clicks does not use. Its own are those that it takes beside a ClickQuery's.
func (c call) ignored(own ...string) []string {
	return analytics.Ignored(c.echo.QueryParams(), slices.Concat(analytics.FilterNames(), []string{"from", "to", "tz"}, own))
}

func (c call) workspaceScope() analytics.Scope {
	return analytics.Scope{WorkspaceID: c.actor.WorkspaceID}
}

func (h *Handler) linkScope(c call, name *LinkName) (analytics.Scope, error) {
	link, err := h.find(c, name)
	if err != nil {
		return analytics.Scope{}, err
	}
	return analytics.Scope{WorkspaceID: link.WorkspaceID, LinkID: link.ID}, nil
}
