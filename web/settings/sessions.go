package account

import (
	"github.com/labstack/echo/v4"

	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) sessions(c echo.Context, v framed.Viewer) (sessions []views.SessionView, err error) {
	browsers, err := h.Sessions.List(c.Request().Context(), v.Actor, h.SessionToken(c))
	for _, browser := range browsers {
		name := browser.Agent.Browser + " on " + browser.Agent.System
		if browser.Agent.Bot {
			name = "A program or an unknown browser"
		}
		sessions = append(sessions, views.SessionView{ID: browser.ID, Browser: name, SignedIn: v.Moment(browser.SignedIn), Current: browser.Current})
	}
	return sessions, err
}

func (h *Handler) endSession(c echo.Context) error {
	if err := h.Sessions.EndOne(c.Request().Context(), page.Actor(c), framed.ParseID(c.Param("id"))); err != nil {
		return err
	}
	return h.Pages.Finish(c, settingsPath, views.Success, "That browser is signed out.")
}

func (h *Handler) endOtherSessions(c echo.Context) error {
	if err := h.Sessions.EndOthers(c.Request().Context(), page.Actor(c), h.SessionToken(c)); err != nil {
		return err
	}
	return h.Pages.Finish(c, settingsPath, views.Success, "Every other browser is signed out.")
}
