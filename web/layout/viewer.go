// Package framed holds what the pages inside the dashboard's frame share: who is looking, toasts and refused forms.
package framed

import (
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/config"
	"terse/app/dates"
	"terse/app/domains"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/workspaces"
	"terse/views"
	"terse/web/page"
)

// zoneCookie is set by static/assets/time.js.
const zoneCookie = "terse_zone"

// Pages makes the frame around a page.
type Pages struct {
	Hosts      *domains.Directory
	Plans      *plans.Service
	Notices    *notices.Service
	Workspaces *workspaces.Service
	Config     *config.Config
	Now        func() time.Time
}

// Viewer is who a page is drawn for.
type Viewer struct {
	accounts.Actor
	Plan  plans.Plan
	Zone  *time.Location
	Now   time.Time
	Frame views.FrameView
}

// Viewer takes the waiting toast, so it is called only on the way to drawing a page.
func (p *Pages) Viewer(c echo.Context, section views.Section) (Viewer, error) {
	actor := page.Actor(c)
	plan, err := p.Plans.Of(c.Request().Context(), actor.WorkspaceID)
	if err != nil {
		return Viewer{}, err
	}
	memberships, err := p.Workspaces.Of(c.Request().Context(), actor.UserID)
	if err != nil {
		return Viewer{}, err
	}
	has, err := p.Workspaces.Contents(c.Request().Context(), actor.WorkspaceID)
	if err != nil {
		return Viewer{}, err
	}
	unread, err := p.Notices.Unread(c.Request().Context(), actor.UserID)
	return Viewer{
		Actor: actor, Plan: plan, Zone: Zone(c), Now: p.Now(),
		Frame: views.FrameView{
			Section: section, Workspace: actor.WorkspaceName, Email: actor.Email, Admin: actor.Admin, TimeZone: actor.TimeZone,
			CSRF: page.CSRF(c), Toast: p.takeToast(c), Unread: unread, Anonymous: p.Config.Anonymous,
			WorkspaceID: actor.WorkspaceID, Role: actor.Role, Workspaces: memberships, Team: plan.Tier.MaxMembers > 1 || has.Members,
			Domains:  plan.Tier.MaxDomains > 0 || len(p.Hosts.Of(actor.WorkspaceID)) > 0,
			Webhooks: (plan.Tier.MaxWebhooks > 0 || has.Webhooks) && actor.Can(accounts.ManageWorkspace),
			Quota: views.QuotaView{
				Tier: plan.Tier.Name, Used: int64(plan.Used), Limit: int64(plan.Limit), OwnLimit: plan.OwnLimit, TopTier: plan.TopTier,
			},
		},
	}, err
}

// Moment is an instant in the viewer's zone.
func (v Viewer) Moment(at time.Time) views.Moment { return views.Moment{At: at.In(v.Zone), Now: v.Now} }

// OptionalMoment is Moment for an instant that may be absent.
func (v Viewer) OptionalMoment(at *time.Time) *views.Moment {
	if at == nil {
		return nil
	}
	return new(v.Moment(*at))
}

// Zone is the zone that the user chose, or else their browser's.
func Zone(c echo.Context) *time.Location {
	if chosen := page.Actor(c).TimeZone; chosen != "" {
		if zone, err := dates.Zone(chosen); err == nil {
			return zone
		}
	}
	return BrowserZone(c)
}

// BrowserZone is the zone that the browser reported, or else UTC.
func BrowserZone(c echo.Context) *time.Location {
	if cookie, err := c.Cookie(zoneCookie); err == nil {
		if zone, err := dates.Zone(cookie.Value); err == nil {
			return zone
		}
	}
	return time.UTC
}
