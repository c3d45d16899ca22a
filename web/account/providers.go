package account

import (
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/fault"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

// waysIn lists the user's identities, and then the providers at which they have none.
func (h *Handler) waysIn(c echo.Context, v framed.Viewer) (ways []views.WayInView, err error) {
	identities, err := h.Accounts.Identities(c.Request().Context(), v.Actor)
	for _, identity := range identities {
		way := views.WayInView{Provider: identity.Provider, Subject: identity.Subject, Since: new(v.Moment(identity.CreatedAt))}
		if provider, offered := h.Providers.Find(identity.Provider); offered {
			way.Name = provider.Name
		} else {
			way.Name, way.Retired = views.Capital(identity.Provider), true
		}
		ways = append(ways, way)
	}
	for _, provider := range h.Providers {
		if !slices.ContainsFunc(ways, func(way views.WayInView) bool { return way.Provider == provider.ID }) {
			ways = append(ways, views.WayInView{Provider: provider.ID, Name: provider.Name})
		}
	}
	return ways, err
}

// offered names the providers through which people can sign in today.
func (h *Handler) offered() []string {
	ids := make([]string, len(h.Providers))
	for i, provider := range h.Providers {
		ids[i] = provider.ID
	}
	return ids
}

func (h *Handler) disconnect(c echo.Context) error {
	provider, subject := c.Param("provider"), c.FormValue("subject")
	if !framed.Confirmed(c) {
		return h.askToDisconnect(c, provider, subject)
	}
	err := h.Accounts.Disconnect(c.Request().Context(), page.Actor(c), provider, subject, h.offered())
	if fault.Is(err, fault.Conflict) {
		return h.Pages.Finish(c, settingsPath, views.Danger, err.Error())
	}
	if err != nil {
		return err
	}
	return h.Pages.Finish(c, settingsPath, views.Success, "Disconnected.")
}

func (h *Handler) askToDisconnect(c echo.Context, provider, subject string) error {
	v, err := h.Pages.Viewer(c, views.SettingsSection)
	if err != nil {
		return err
	}
	ways, err := h.waysIn(c, v)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(ways, func(way views.WayInView) bool {
		return way.Since != nil && way.Provider == provider && way.Subject == subject
	})
	if at < 0 {
		return accounts.ErrNoIdentity
	}
	return v.Ask(c, views.QuestionView{
		Title: "Disconnect this way to sign in?",
		Text:  "It will no longer lead to this account, unless the provider vouches for this account’s e-mail address. Browsers that are signed in stay signed in.",
		Items: []string{ways[at].Name}, Confirm: "Disconnect", Fields: url.Values{"subject": {subject}},
	})
}
