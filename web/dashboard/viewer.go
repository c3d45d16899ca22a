package dashboard

import (
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/dates"
	"terse/app/plans"
	"terse/views"
	"terse/web/page"
)

// zoneCookie is set by static/assets/time.js.
const zoneCookie = "terse_zone"

// viewer is who a page is drawn for.
type viewer struct {
	accounts.Actor
	plan  plans.Plan
	zone  *time.Location
	now   time.Time
	frame views.FrameView
}

// viewer takes the waiting toast, so it is called only on the way to drawing a page.
func (h *Handler) viewer(c echo.Context, section views.Section) (viewer, error) {
	actor := page.Actor(c)
	plan, err := h.Plans.Of(c.Request().Context(), actor.WorkspaceID)
	return viewer{
		Actor: actor, plan: plan, zone: zoneOf(c), now: h.Now(),
		frame: views.FrameView{
			Section: section, Workspace: actor.WorkspaceName, Email: actor.Email, TimeZone: actor.TimeZone,
			CSRF: page.CSRF(c), Toast: h.takeToast(c),
			Quota: views.QuotaView{Tier: plan.Tier.Name, Used: int64(plan.Used), Limit: int64(plan.Limit)},
		},
	}, err
}

func (v viewer) moment(at time.Time) views.Moment { return views.Moment{At: at.In(v.zone), Now: v.now} }

func (v viewer) optionalMoment(at *time.Time) *views.Moment {
	if at == nil {
		return nil
	}
	return new(v.moment(*at))
}

// zoneOf is the zone that the user chose, or else their browser's.
func zoneOf(c echo.Context) *time.Location {
	if chosen := page.Actor(c).TimeZone; chosen != "" {
		if zone, err := dates.Zone(chosen); err == nil {
			return zone
		}
	}
	return browserZone(c)
}

func browserZone(c echo.Context) *time.Location {
	if cookie, err := c.Cookie(zoneCookie); err == nil {
		if zone, err := dates.Zone(cookie.Value); err == nil {
			return zone
		}
	}
	return time.UTC
}
