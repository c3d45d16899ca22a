// Package layout holds what the pages inside the dashboard's frame share: who is looking, toasts, questions and refused forms.
// Every form answers with a whole page or a redirect; scripts post the same forms and lift out the parts they need.
package layout

import (
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/config"
	"terse/app/domains"
	"terse/app/notices"
	"terse/app/plans"
	"terse/app/site"
	"terse/app/workspaces"
	"terse/auth"
	"terse/models"
	"terse/views/ui"
	"terse/web/page"
)

// Pages makes the frame around a page.
type Pages struct {
	Accounts   *accounts.Service
	Site       *site.Service
	Providers  auth.Providers
	Hosts      *domains.Directory
	Plans      *plans.Service
	Notices    *notices.Service
	Workspaces *workspaces.Service
	Config     *config.Config
	Now        func() time.Time
}

// Viewer is who a page is drawn for.
type Viewer struct {
	access.Actor
	Plan  plans.Plan
	Zone  *time.Location
	Now   time.Time
	Frame ui.FrameView
}

// Viewer takes the waiting toast, so it is called only on the way to drawing a page.
// The section is the path of the sidebar's entry that the page belongs to.
func (p *Pages) Viewer(c echo.Context, section string) (Viewer, error) {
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
	wayBack, err := p.guestsWayBack(c, actor)
	if err != nil {
		return Viewer{}, err
	}
	unread, err := p.Notices.Unread(c.Request().Context(), actor.UserID)
	return Viewer{
		Actor: actor, Plan: plan, Zone: Zone(c), Now: p.Now(),
		Frame: ui.FrameView{
			Section: section, Workspace: actor.WorkspaceName, Email: actor.Email, Admin: actor.Admin, TimeZone: actor.TimeZone,
			CSRF: page.CSRF(c), Toast: p.takeToast(c), Unread: unread, Anonymous: p.Config.Anonymous,
			WorkspaceID: actor.WorkspaceID, Workspaces: workspaceViews(memberships), Quota: quotaView(plan, actor.Role),
			Role: string(actor.Role), Owner: actor.Role == models.RoleOwner, Looking: actor.Looking, WayBack: wayBack,
			CanEdit: actor.Can(access.EditLinks), CanManage: actor.Can(access.ManageWorkspace),
			Team:     plan.Tier.MaxMembers > 1 || has.Members,
			Domains:  plan.Tier.MaxDomains > 0 || len(p.Hosts.Of(actor.WorkspaceID)) > 0,
			Webhooks: (plan.Tier.MaxWebhooks > 0 || has.Webhooks) && actor.Can(access.ManageWorkspace),
		},
	}, err
}

// Moment is an instant in the viewer's zone.
func (v Viewer) Moment(at time.Time) ui.Moment { return ui.Moment{At: at.In(v.Zone), Now: v.Now} }

// OptionalMoment is Moment for an instant that may be absent.
func (v Viewer) OptionalMoment(at *time.Time) *ui.Moment {
	if at == nil {
		return nil
	}
	return new(v.Moment(*at))
}

func workspaceViews(memberships []workspaces.Membership) (shown []ui.WorkspaceView) {
	for _, membership := range memberships {
		shown = append(shown, WorkspaceView(membership))
	}
	return shown
}

// WorkspaceView is a workspace as the switcher shows it.
func WorkspaceView(m workspaces.Membership) ui.WorkspaceView {
	return ui.WorkspaceView{ID: m.ID, Name: m.Name, Role: string(m.Role), Owned: m.Role == models.RoleOwner, Owner: m.Owner.Label()}
}
