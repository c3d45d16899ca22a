package links

import (
	"cmp"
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

// dropField holds the address that the user has agreed to lose.
const dropField = "drop_name"

// spell gives a name its host only if that is not the link's.
func spell(link *links.Link, address links.Address) string {
	if address.DomainID == link.DomainID {
		return "/" + address.Name
	}
	return shortName(address.ShortURL, address.Name)
}

func (h *Handler) namesView(c echo.Context, link *links.Link) (shown []linkviews.NameView, err error) {
	names, err := h.Links.NamesOf(c.Request().Context(), link)
	for _, earlier := range names.Earlier {
		shown = append(shown, linkviews.NameView{
			Name: earlier.Name, Host: earlier.Host, Spelt: spell(link, earlier), First: earlier.ShortURL == names.First.ShortURL,
			DroppedNext: names.DroppedNext != nil && earlier.ShortURL == names.DroppedNext.ShortURL,
		})
	}
	return shown, err
}

// askToDrop carries the whole edit through the question.
func (h *Handler) askToDrop(c echo.Context, b *builder, dropped links.Address) error {
	edit, name := maps.Clone(b.sent), spell(b.link, dropped)
	edit.Del("_csrf")
	edit.Del("confirmed")
	edit.Set(dropField, dropped.ShortURL)
	return h.askAboutName(c, b.link, ui.QuestionView{
		Title: "Let " + name + " stop working?", Confirm: "Save changes", Fields: edit, Cancel: backToLink(c, b.link.ID),
		Text: "A link keeps its first name and its last five. With the new one, visitors to " + name + " are told that the link has ended.",
	})
}

func (h *Handler) askAboutName(c echo.Context, link *links.Link, question ui.QuestionView) error {
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	question.Items = []string{linkView(v, link).Name()}
	return v.Ask(c, question)
}

func (h *Handler) removeName(c echo.Context) error {
	link, err := h.linkInPath(c)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	name, host, history := sent.Get("name"), link.Host, paths.LinkHistory(link.ID)
	spelt := "/" + name
	if sent.Has("on") && sent.Get("on") != host {
		host = sent.Get("on")
		spelt = shortName(h.Hosts.ShortURL(host, name), name)
	}
	if !page.Confirmed(c) {
		return h.askAboutName(c, link, ui.QuestionView{
			Title: "Remove the name " + spelt + "?", Confirm: "Remove", Fields: url.Values{"name": {name}, "on": {host}}, Cancel: history,
			Text: "It stops leading to this link at once, wherever it was shared or printed. You can then give it to another link.",
		})
	}
	err = h.Links.RemoveName(c.Request().Context(), page.Actor(c), link, host, name)
	if refusal, refused := fault.As(err); refused {
		return h.Pages.Finish(c, history, ui.Danger, refusal.Message)
	} else if err != nil {
		return err
	}
	return h.Pages.Finish(c, history, ui.Success, "The name "+spelt+" is removed.")
}

// checkAlias says of an alias, as it is typed, whether it is free and which name it would displace.
func (h *Handler) checkAlias(c echo.Context) error {
	alias := strings.TrimSpace(c.QueryParam("alias"))
	if alias == "" {
		return page.Render(c, http.StatusOK, ui.FieldNote(links.FieldAlias, "", linkviews.AliasHint))
	}
	link, err := h.Links.Get(c.Request().Context(), page.Actor(c), page.ParseID(c.QueryParam("link")))
	if fault.Is(err, fault.NotFound) { // It is for a new link.
		link = &links.Link{}
	} else if err != nil {
		return err
	}
	var domain *string
	if c.QueryParams().Has("domain") {
		domain = new(c.QueryParam("domain"))
	}
	tone, text := ui.Success, "This alias is available."
	if dropped, err := h.tryAlias(c, link, domain, alias); err != nil {
		refused, err := layout.Refuse(c, err)
		if err != nil {
			return err
		}
		tone, text = ui.Danger, refused.Text
	} else if dropped != nil {
		tone, text = ui.Warning, "This alias is available, but with it the earlier name "+spell(link, *dropped)+" stops working."
	}
	return page.Render(c, http.StatusOK, ui.FieldNote(links.FieldAlias, tone, text))
}

// tryAlias takes a nil domain for the link's own.
func (h *Handler) tryAlias(c echo.Context, link *links.Link, domain *string, alias string) (dropped *links.Address, err error) {
	ctx, actor := c.Request().Context(), page.Actor(c)
	switch {
	case link.ID != 0:
		return h.Links.DroppedBy(ctx, actor, link, links.Patch{Alias: &alias, Domain: domain})
	case alias == "":
		return nil, nil
	}
	return nil, h.Links.CheckAlias(ctx, actor, *cmp.Or(domain, new("")), alias)
}
