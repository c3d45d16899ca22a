package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/access"
	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/views/ui"
	"terse/web/page"
)

// createKey answers with the page, not a redirect, so that the secret is never in a URL or a cookie.
func (h *Handler) createKey(c echo.Context) (err error) {
	actor, name := page.Actor(c), c.FormValue("name")
	view, keyAccess := settingsviews.SettingsView{}, c.FormValue("access")
	if view.NewKey, err = h.Keys.Create(c.Request().Context(), actor, name, keyAccess == settingsviews.ReadOnlyAccess); err != nil {
		view.KeyName, view.KeyAccess = name, keyAccess
	}
	view.NewKeyShortens = keyAccess != settingsviews.ReadOnlyAccess && actor.Can(access.EditLinks)
	return h.drawSettings(c, view, err)
}

func (h *Handler) revokeKey(c echo.Context) error {
	id := page.ParseID(c.Param("id"))
	if !page.Confirmed(c) {
		return h.askToRevoke(c, id)
	}
	if err := h.Keys.Revoke(c.Request().Context(), page.Actor(c), id); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, "Key revoked.")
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
	return h.Pages.Ask(c, paths.Settings, ui.QuestionView{
		Title: "Revoke this key?", Text: "Programs that use it lose access at once. This cannot be undone.",
		Items: []string{keys[at].Name + " · " + keys[at].WorkspaceName}, Confirm: "Revoke", Cancel: paths.Settings,
	})
}

// reach words the table of permissions that a request is judged by.
func reach(actor access.Actor) string {
	may, asAdmin := []string{"read all that you can"}, "read about every user and link on this server"
	if !actor.ReadOnly {
		may, asAdmin = nil, "manage every user, link and tier on this server"
		for _, permission := range access.Permissions[actor.Role] {
			may = append(may, string(permission))
		}
		if actor.Can(access.ManageWorkspace) {
			may = append(may, "pass on its ownership")
		}
	}
	text := fmt.Sprintf("In “%s”, as %s, it may %s.", actor.WorkspaceName, actor.Role, strings.Join(may, "; "))
	if actor.Admin {
		text += " Because you are an admin, it may also " + asAdmin + "."
	}
	return text
}
