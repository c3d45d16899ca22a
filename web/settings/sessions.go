package settings

import (
	"github.com/labstack/echo/v4"

	"terse/app/visitor"
	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) sessions(c echo.Context, v layout.Viewer) (sessions []settingsviews.SessionView, err error) {
	browsers, err := h.Sessions.List(c.Request().Context(), v.Actor, h.SessionToken(c))
	for _, browser := range browsers {
		sessions = append(sessions, settingsviews.SessionView{
			ID: browser.ID, Browser: browserName(browser.Agent), SignedIn: v.Moment(browser.SignedIn), Current: browser.Current,
		})
	}
	return sessions, err
}

func browserName(agent visitor.Agent) string {
	if agent.Bot {
		return "A program or an unknown browser"
	}
	return agent.Browser + " on " + agent.System
}

func (h *Handler) endSession(c echo.Context) error {
	if err := h.Sessions.EndOne(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id"))); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, "That browser is signed out.")
}

func (h *Handler) endOtherSessions(c echo.Context) error {
	if err := h.Sessions.EndOthers(c.Request().Context(), page.Actor(c), h.SessionToken(c)); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, "Every other browser is signed out.")
}
