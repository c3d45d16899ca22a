package admin

import (
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) drawAllowlist(c echo.Context, cause error) error {
	allowed, err := h.Gate.Allowlist(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	return h.draw(c, cause, func(s screen) templ.Component {
		rows := make([]adminviews.AllowedRow, len(allowed))
		for i, entry := range allowed {
			rows[i] = adminviews.AllowedRow{Pattern: entry.Pattern, Reason: entry.Reason}
		}
		return adminviews.AllowlistPage(s.Screen, rows)
	})
}

func (h *Handler) allow(c echo.Context) error {
	released, err := h.Moderation.Allow(c.Request().Context(), page.Actor(c), c.FormValue("pattern"), c.FormValue("reason"))
	if err != nil {
		return h.drawAllowlist(c, err)
	}
	return h.Pages.Finish(c, paths.AdminAllowlist, ui.Success, "Allowed, which released "+ui.Count(int64(released), "link")+".")
}

func (h *Handler) disallow(c echo.Context) error {
	entry := c.FormValue("entry")
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Admin, ui.QuestionView{
			Title: "Remove this from the allowlist?", Text: "The reputation sources will judge its links again, and may block them.",
			Items: []string{entry}, Confirm: "Remove", Cancel: paths.AdminAllowlist, Fields: url.Values{"entry": {entry}},
		})
	}
	if err := h.Gate.Disallow(c.Request().Context(), page.Actor(c), entry); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.AdminAllowlist, ui.Success, "Removed from the allowlist.")
}
