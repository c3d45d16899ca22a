package settings

import (
	"strings"

	"github.com/labstack/echo/v4"

	"terse/internal/forms"
	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/views/ui"
	"terse/web/page"
)

func zoneFields(zone string) []forms.Field {
	return []forms.Field{{Name: "time_zone", Label: "Time zone", Saved: zone}}
}

func (h *Handler) setZone(c echo.Context) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, zoneFields(page.Actor(c).TimeZone))
	if form.Untouched() {
		return h.Pages.Unchanged(c, paths.Settings)
	}
	check := func(current string) error { return form.Check(zoneFields(current)) }
	if err := h.Accounts.SetTimeZone(c.Request().Context(), page.Actor(c), strings.TrimSpace(form.Value("time_zone")), check); err != nil {
		return h.drawSettings(c, settingsviews.SettingsView{Zone: form}, err)
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, "Time zone saved.")
}
