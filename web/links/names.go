package links

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// dropField holds the name that the user has agreed to lose.
const dropField = "drop_name"

// unagreedDrop returns the name that a patch would drop, unless the user has agreed to just that one.
func (h *Handler) unagreedDrop(c echo.Context, link *links.Link, patch links.Patch) (string, error) {
	if patch.Alias == nil {
		return "", nil
	}
	dropped, err := h.Links.DroppedBy(c.Request().Context(), page.Actor(c), link, *patch.Alias)
	if dropped == c.FormValue(dropField) {
		return "", err
	}
	return dropped, err
}

// askToDrop carries the whole edit through the question.
func (h *Handler) askToDrop(c echo.Context, link *links.Link, name string) error {
	edit := maps.Clone(c.Request().PostForm)
	edit.Del("_csrf")
	edit.Del("confirmed")
	edit.Set(dropField, name)
	return h.askAboutName(c, link, ui.QuestionView{
		Title: "Let /" + name + " stop working?", Confirm: "Save changes", Fields: edit,
		Text: "A link keeps its first name and its last five. With the new one, visitors to /" + name + " are told that the link has ended.",
	})
}

func (h *Handler) askAboutName(c echo.Context, link *links.Link, question ui.QuestionView) error {
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	question.Items, question.Cancel = []string{linkView(v, link).Name()}, backToLink(c, link.ID)
	return v.Ask(c, question)
}

func (h *Handler) removeName(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	name := c.FormValue("name")
	if !page.Confirmed(c) {
		return h.askAboutName(c, link, ui.QuestionView{
			Title: "Remove the name /" + name + "?", Confirm: "Remove", Fields: url.Values{"name": {name}},
			Text: "It stops leading to this link at once, wherever it was shared or printed. You can then give it to another link.",
		})
	}
	err = h.Links.RemoveName(c.Request().Context(), page.Actor(c), link, name)
	if refusal, refused := fault.As(err); refused {
		return h.Pages.Finish(c, backToLink(c, link.ID), ui.Danger, refusal.Message)
	} else if err != nil {
		return err
	}
	return h.Pages.Finish(c, backToLink(c, link.ID), ui.Success, "The name /"+name+" is removed.")
}

// checkAlias says of an alias, as it is typed, whether it is free and which name it would displace.
func (h *Handler) checkAlias(c echo.Context) error {
	alias := strings.TrimSpace(c.QueryParam("alias"))
	if alias == "" {
		return page.Render(c, http.StatusOK, ui.FieldNote(links.FieldAlias, "", linkviews.AliasHint))
	}
	tone, text := ui.Success, "This alias is available."
	if dropped, err := h.tryAlias(c, alias); err != nil {
		refused, err := layout.Refuse(c, err)
		if err != nil {
			return err
		}
		tone, text = ui.Danger, refused.Text
	} else if dropped != "" {
		tone, text = ui.Warning, "This alias is available, but with it the earlier name /"+dropped+" stops working."
	}
	return page.Render(c, http.StatusOK, ui.FieldNote(links.FieldAlias, tone, text))
}

func (h *Handler) tryAlias(c echo.Context, alias string) (dropped string, err error) {
	ctx, actor := c.Request().Context(), page.Actor(c)
	switch link, err := h.Links.Get(ctx, actor, page.ParseID(c.QueryParam("link"))); {
	case fault.Is(err, fault.NotFound): // It is for a new link.
		return "", h.Links.CheckAlias(ctx, actor, 0, c.QueryParam("domain"), alias)
	case err != nil:
		return "", err
	default:
		return h.Links.DroppedBy(ctx, actor, link, alias)
	}
}
