package dashboard

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/fault"
	"terse/app/forms"
	"terse/auth"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

func (h *Handler) showSettings(c echo.Context) error {
	return h.drawSettings(c, views.SettingsView{}, nil)
}

func zoneFields(zone string) []forms.Field {
	return []forms.Field{{Name: "time_zone", Label: "Time zone", Saved: zone}}
}

func (h *Handler) setZone(c echo.Context) error {
	sent, err := framed.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, zoneFields(page.Actor(c).TimeZone))
	if form.Untouched() {
		return h.Pages.Unchanged(c, settingsPath)
	}
	check := func(current string) error { return form.Check(zoneFields(current)) }
	if err := h.Accounts.SetTimeZone(c.Request().Context(), page.Actor(c), strings.TrimSpace(form.Value("time_zone")), check); err != nil {
		return h.drawSettings(c, views.SettingsView{Zone: form}, err)
	}
	return h.Pages.Finish(c, settingsPath, views.Success, "Time zone saved.")
}

// createKey answers with the page, not a redirect, so that the secret is never in a URL or a cookie.
func (h *Handler) createKey(c echo.Context) (err error) {
	actor, name := page.Actor(c), c.FormValue("name")
	view, access := views.SettingsView{}, c.FormValue("access")
	if view.NewKey, err = h.Keys.Create(c.Request().Context(), actor, name, access == views.ReadOnlyAccess); err != nil {
		view.KeyName, view.KeyAccess = name, access
	}
	return h.drawSettings(c, view, err)
}

func (h *Handler) revokeKey(c echo.Context) error {
	id := framed.ParseID(c.Param("id"))
	if !framed.Confirmed(c) {
		return h.askToRevoke(c, id)
	}
	if err := h.Keys.Revoke(c.Request().Context(), page.Actor(c), id); err != nil {
		return err
	}
	return h.Pages.Finish(c, settingsPath, views.Success, "Key revoked.")
}

func (h *Handler) askToRevoke(c echo.Context, id int64) error {
	keys, err := h.Keys.List(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	at := slices.IndexFunc(keys, func(key auth.HeldKey) bool { return key.ID == id })
	if at < 0 {
		return fault.New(fault.NotFound, "There is no such API key.")
	}
	return h.Pages.Ask(c, views.SettingsSection, views.QuestionView{
		Title: "Revoke this key?", Text: "Programs that use it lose access at once. This cannot be undone.",
		Items: []string{keys[at].Name + " · " + keys[at].WorkspaceName}, Confirm: "Revoke", Cancel: settingsPath,
	})
}

// drawSettings completes a view that holds what was typed. If a form failed, cause says why.
func (h *Handler) drawSettings(c echo.Context, view views.SettingsView, cause error) error {
	refused, err := framed.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.SettingsSection)
	if err != nil {
		return err
	}
	keys, err := h.Keys.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view.Actor = v.Actor
	for _, key := range keys {
		view.Keys = append(view.Keys, views.KeyView{
			ID: key.ID, Name: key.Name, Prefix: key.Prefix, Created: v.Moment(key.CreatedAt), LastUsed: v.OptionalMoment(key.LastUsedAt),
			Acts: accounts.Actor{WorkspaceName: key.WorkspaceName, Role: key.Role, Admin: v.Admin, ReadOnly: key.ReadOnly},
		})
	}
	if view.Account, err = h.Account.View(c, v); err != nil {
		return err
	}
	if view.Zone == nil {
		view.Zone = forms.New(zoneFields(v.TimeZone))
	}
	view.Frame, view.Problem, view.BrowserZone, view.BaseURL = v.Frame, refused.Problem, framed.BrowserZone(c).String(), h.Config.BaseURL
	return page.Render(c, refused.Status(), views.SettingsPage(view))
}
