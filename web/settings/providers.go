package settings

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/auth"
	"terse/internal/fault"
	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// waysIn lists the user's identities, and then the providers at which they have none.
func (h *Handler) waysIn(c echo.Context, v layout.Viewer) (ways []settingsviews.WayInView, err error) {
	identities, err := h.Accounts.Identities(c.Request().Context(), v.Actor)
	for _, identity := range identities {
		id, issuer := auth.SplitKey(identity.Provider)
		way := settingsviews.WayInView{Provider: id, Key: identity.Provider, Subject: identity.Subject, Since: new(v.Moment(identity.CreatedAt))}
		if provider, found := h.Providers.Find(id); found && provider.Key == way.Key {
			way.Name = provider.Name
		} else {
			way.Name, way.Retired = cmp.Or(issuer, ui.Capital(id)), true
		}
		ways = append(ways, way)
	}
	for _, provider := range h.Providers {
		if !slices.ContainsFunc(ways, func(way settingsviews.WayInView) bool { return way.Key == provider.Key }) {
			ways = append(ways, settingsviews.WayInView{Provider: provider.ID, Key: provider.Key, Name: provider.Name})
		}
	}
	return ways, err
}

// disconnect takes the provider's key from the form, because an issuer does not fit in the path and may be a former one.
func (h *Handler) disconnect(c echo.Context) error {
	key, subject := c.FormValue("key"), c.FormValue("subject")
	if provider, found := h.Providers.Find(c.Param("provider")); found {
		key = cmp.Or(key, provider.Key)
	}
	if !page.Confirmed(c) {
		return h.askToDisconnect(c, key, subject)
	}
	err := h.Accounts.Disconnect(c.Request().Context(), page.Actor(c), key, subject, h.Providers.Keys())
	if fault.Is(err, fault.Conflict) {
		return h.Pages.Finish(c, paths.Settings, ui.Danger, err.Error())
	}
	if err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, "Disconnected.")
}

func (h *Handler) askToDisconnect(c echo.Context, key, subject string) error {
	v, err := h.Pages.Viewer(c, paths.Settings)
	if err != nil {
		return err
	}
	ways, err := h.waysIn(c, v)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(ways, func(way settingsviews.WayInView) bool {
		return way.Since != nil && way.Key == key && way.Subject == subject
	})
	if at < 0 {
		return accounts.ErrNoIdentity
	}
	return v.Ask(c, ui.QuestionView{
		Title: "Disconnect this way to sign in?",
		Text: "It will no longer lead to this account, unless the provider vouches for this account’s e-mail address. " +
			"Browsers that are signed in stay signed in.",
		Items: []string{ways[at].Name}, Confirm: "Disconnect", Fields: url.Values{"key": {key}, "subject": {subject}},
	})
}
