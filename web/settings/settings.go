package settings

import (
	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/internal/forms"
	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) showSettings(c echo.Context) error {
	return h.drawSettings(c, settingsviews.SettingsView{}, nil)
}

// drawSettings completes a view that holds what was typed. If a form failed, cause says why.
func (h *Handler) drawSettings(c echo.Context, view settingsviews.SettingsView, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Settings)
	if err != nil {
		return err
	}
	keys, err := h.Keys.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view.NewKeyReach = reach(v.Actor)
	for _, key := range keys {
		view.Keys = append(view.Keys, settingsviews.KeyView{
			ID: key.ID, Name: key.Name, Prefix: key.Prefix, Created: v.Moment(key.CreatedAt), LastUsed: v.OptionalMoment(key.LastUsedAt),
			ReadOnly: key.ReadOnly,
			Reach:    reach(access.Actor{WorkspaceName: key.WorkspaceName, Role: key.Role, Admin: v.Admin, ReadOnly: key.ReadOnly}),
		})
	}
	if view.Account, err = h.accountView(c, v); err != nil {
		return err
	}
	if view.Zone == nil {
		view.Zone = forms.New(zoneFields(v.TimeZone))
	}
	view.Frame, view.Problem, view.BrowserZone, view.BaseURL = v.Frame, refused.Problem, layout.BrowserZone(c).String(), h.Config.BaseURL
	return page.Render(c, refused.Status(), settingsviews.SettingsPage(view))
}
