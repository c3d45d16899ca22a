package settings

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/accounts"
	"terse/app/visitor"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/paths"
	settingsviews "terse/views/settings"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

const fieldPasskeyName = "passkey_name"

// passkeysView is nil where there is nothing to say: they are turned off, and the user has none.
func (h *Handler) passkeysView(c echo.Context, v layout.Viewer) (*settingsviews.PasskeysView, error) {
	held, err := h.Passkeys.List(c.Request().Context(), v.Actor)
	if err != nil || (len(held) == 0 && !h.Site.Current().Passkeys) {
		return nil, err
	}
	view := &settingsviews.PasskeysView{Suggested: passkeyName(c)}
	if !h.Site.Current().Passkeys {
		view.Obstacle = "An admin has turned passkeys off, so these do not sign you in."
	} else if !h.Site.TakesPasskeys() {
		view.Obstacle = "Browsers offer passkeys only at a domain name with HTTPS, which this server does not have."
	}
	for _, passkey := range held {
		view.Held = append(view.Held, settingsviews.PasskeyView{
			ID: passkey.ID, Name: passkey.Name, Added: v.Moment(passkey.CreatedAt), LastUsed: v.OptionalMoment(passkey.LastUsedAt),
		})
	}
	return view, nil
}

// passkeyName is what was typed, or else the browser's.
func passkeyName(c echo.Context) string {
	return cmp.Or(strings.TrimSpace(c.FormValue(fieldPasskeyName)), browserName(visitor.ReadAgent(c.Request().UserAgent())))
}

func (h *Handler) passkeyOptions(c echo.Context) error {
	options, err := h.Passkeys.BeginAdding(c.Request().Context(), page.Actor(c), passkeyName(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, options)
}

func (h *Handler) addPasskey(c echo.Context) error {
	back := paths.Settings
	if section := c.FormValue("section"); section == paths.Links || section == paths.Admin {
		back = section
	}
	if err := h.Passkeys.Add(c.Request().Context(), page.Actor(c), h.SessionToken(c), passkeyName(c), c.FormValue("answer")); err != nil {
		return h.Pages.FinishRefused(c, paths.Settings, err)
	}
	return h.Pages.Finish(c, back, ui.Success, "Passkey added. Use it the next time that you sign in.")
}

func (h *Handler) renamePasskey(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	passkey, err := h.Passkeys.Get(ctx, actor, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	fields := func(name string) []forms.Field {
		return []forms.Field{{Name: fieldPasskeyName, Label: "Name", Saved: name}}
	}
	form := forms.New(fields(passkey.Name))
	if page.Confirmed(c) {
		sent, err := page.Sent(c)
		if err != nil {
			return err
		}
		if form = forms.Read(sent, form.Fields); form.Untouched() {
			return h.Pages.Unchanged(c, paths.Settings)
		}
		err = h.Passkeys.Rename(ctx, actor, passkey.ID, form.Value(fieldPasskeyName), func(now string) error { return form.Check(fields(now)) })
		if err == nil {
			return h.Pages.Finish(c, paths.Settings, ui.Success, "Passkey renamed.")
		}
		return h.askForName(c, form, err)
	}
	return h.askForName(c, form, nil)
}

func (h *Handler) askForName(c echo.Context, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	saved := form.Fields[0]
	if fault.Is(cause, fault.Conflict) {
		refused.Text = "It was renamed “" + saved.Saved + "” elsewhere. Send this again to replace that."
	}
	return h.Pages.Ask(c, paths.Settings, ui.QuestionView{
		Title: "Rename this passkey", Text: "The name is only for you, and is not sent to the device.", Confirm: "Rename",
		Status: refused.Status(), Fields: url.Values{forms.DrawnPrefix + saved.Name: {saved.Digest()}},
		Inputs: []ui.FieldView{{
			Name: saved.Name, ID: "renamed", Label: saved.Label, Value: form.Value(saved.Name), Error: refused.Text,
			Attrs: map[string]any{"required": true},
		}},
	})
}

func (h *Handler) removePasskey(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	passkey, err := h.Passkeys.Get(ctx, actor, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.askToRemovePasskey(c, passkey.Name)
	}
	if err := h.Passkeys.Remove(ctx, actor, passkey.ID, h.Providers.Keys()); err != nil {
		return h.Pages.FinishRefused(c, paths.Settings, err)
	}
	return h.Pages.Finish(c, paths.Settings, ui.Success, "Passkey removed.")
}

func (h *Handler) askToRemovePasskey(c echo.Context, name string) error {
	ways, err := h.Accounts.WaysIn(c.Request().Context(), page.Actor(c), h.Providers.Keys())
	if err != nil {
		return err
	}
	text := "It will no longer sign you in. Browsers that are signed in stay signed in, until you end them under Login sessions."
	if ways == (accounts.WaysIn{Passkeys: 1, Vouched: true}) && !h.Site.MailsLinks() {
		text += " It is your last, so you will need a link from an admin to sign in again."
	}
	return h.Pages.Ask(c, paths.Settings, ui.QuestionView{Title: "Remove this passkey?", Text: text, Items: []string{name}, Confirm: "Remove"})
}
