package shlink

import (
	"cmp"
	"strings"

	"terse/app/access"
	"terse/app/analytics"
	"terse/app/clicks"
	"terse/app/links"
	"terse/app/shlink"
	"terse/app/visitor"
	"terse/internal/nullable"
	"terse/web/page"
)

type deletion struct {
	DeletedVisits int64 `json:"deletedVisits"`
}

func (h *Handler) visitsOverview(c *call) error {
	visits, err := h.Analytics.WorkspaceVisits(c, c.actor.WorkspaceID)
	if err != nil {
		return err
	}
	return c.answer(map[string]shlink.VisitsOverview{"visits": {NonOrphanVisits: summaryOf(visits)}})
}

func (h *Handler) linkVisits(c *call, link *links.Link) error {
	return h.listVisits(c, link.ID, "", "")
}

func (h *Handler) allVisits(c *call) error {
	return h.listVisits(c, 0, "", c.echo.QueryParam("domain"))
}

func (h *Handler) tagVisits(c *call) error {
	name, found := strings.CutSuffix(c.echo.Param("*"), visitsPart)
	if !found {
		return errNoRoute
	}
	name = page.Param(c.echo, name)
	tag, err := h.Links.GetTag(c, c.actor, name)
	if err != nil {
		return tagProblem(err, name)
	}
	return h.listVisits(c, 0, tag.Name, c.echo.QueryParam("domain"))
}

func (h *Handler) domainVisits(c *call) error {
	domain := page.Param(c.echo, c.echo.Param("domain"))
	if _, err := h.findDomain(c, domain); err != nil {
		return err
	}
	return h.listVisits(c, 0, "", domain)
}

func (h *Handler) listVisits(c *call, linkID int64, tag, domain string) error {
	w := c.query.window(allItems)
	stretch := analytics.Stretch{Bots: !nullable.Value(c.query.flag("excludeBots")), Offset: w.offset(), Limit: w.size}
	stretch.From, stretch.Until = c.query.period()
	if err := c.query.refusal(); err != nil {
		return err
	}
	if stretch.Links[analytics.Tag] = tag; domain != "" {
		// Reports name Terse's own host with its port.
		if stretch.Links[analytics.Domain] = h.host(c, domain); h.Hosts.Own(stretch.Links[analytics.Domain]) {
			stretch.Links[analytics.Domain] = h.Hosts.Authority("")
		}
	}
	return streamPage(h, c, "visits", w, func(emit func(int64, []shlink.Visit) error) error {
		scope := analytics.Scope{WorkspaceID: c.actor.WorkspaceID, LinkID: linkID}
		return h.Analytics.ReadLog(c, scope, stretch, func(total int64, part []analytics.LoggedClick) error {
			visits := make([]shlink.Visit, len(part))
			for i := range part {
				visits[i] = h.visitOf(&part[i])
			}
			return emit(total, visits)
		})
	})
}

func (h *Handler) visitOf(click *analytics.LoggedClick) shlink.Visit {
	known := func(dimension clicks.Dimension) string {
		if name := click.Profile[dimension]; name != visitor.Unknown && name != visitor.Direct && name != clicks.Other {
			return name
		}
		return ""
	}
	place := shlink.Location{CountryCode: known(clicks.Country), RegionName: known(clicks.Region), CityName: known(clicks.City)}
	if place.IsEmpty = place == (shlink.Location{}); place.CountryCode != "" {
		place.CountryName = analytics.CountryName(place.CountryCode)
	}
	return shlink.Visit{
		Date: shlink.Time{Time: click.At}, PotentialBot: click.Weight.Bots > 0, Referer: known(clicks.Referrer), VisitLocation: place,
		UserAgent:  describeAgent(known(clicks.Browser), known(clicks.System), known(clicks.Device)),
		VisitedURL: new(h.Hosts.ShortURL(click.Link.CustomHost(), click.Link.Code)), RedirectURL: known(clicks.Destination),
	}
}

// agentWords are what user agents call some systems, which is what Shlink's clients look for.
var agentWords = map[string]string{"macOS Desktop": "Macintosh", "iOS Mobile": "iPhone", "iOS Tablet": "iPad", "ChromeOS Desktop": "CrOS"}

// describeAgent stands in for the header, which is not kept. It names no version, so nobody can take it for the real one.
func describeAgent(browser, system, device string) string {
	platform := strings.TrimSpace(system + " " + device)
	if platform == "" {
		return browser
	}
	return strings.TrimSpace(browser + " (" + cmp.Or(agentWords[platform], platform) + ")")
}

func (h *Handler) deleteVisits(c *call, link *links.Link) error {
	deleted, err := h.Links.ClearClicks(c, c.actor, link.ID)
	if err != nil {
		return err
	}
	return c.answer(deletion{deleted})
}

// orphanVisits answers as a Shlink that does not track them.
func (h *Handler) orphanVisits(c *call) error {
	w := c.query.window(allItems)
	c.query.choice("type", "invalid_short_url", "base_url", "regular_404")
	if err := c.query.refusal(); err != nil {
		return err
	}
	return writePage[shlink.Visit](h, c, "visits", w, 0, nil)
}

func deleteOrphanVisits(c *call) error {
	if err := c.actor.RequireWrite(access.EditLinks); err != nil {
		return err
	}
	return c.answer(deletion{})
}
