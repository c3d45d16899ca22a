package admin

import (
	"net/url"

	"github.com/a-h/templ"
	"github.com/dustin/go-humanize/english"
	"github.com/labstack/echo/v4"

	"terse/app/moderation"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/page"
)

// seenPrefix and a link's id name the input that holds the digest of the destinations that the question showed.
const seenPrefix = "seen."

// blockSelected is posted to with the search's own query, and goes back to it.
func (h *Handler) blockSelected(c echo.Context) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	back := (&url.URL{Path: paths.AdminLinks, RawQuery: c.QueryParams().Encode()}).String()
	if !page.Confirmed(c) {
		return h.askToBlock(c, sent, back, nil)
	}
	var selected []moderation.Selected
	for _, id := range sent["id"] {
		selected = append(selected, moderation.Selected{ID: page.ParseID(id), Seen: sent.Get(seenPrefix + id)})
	}
	outcome, err := h.Moderation.BlockMany(c.Request().Context(), page.Actor(c), selected, sent.Get("reason"))
	if err != nil {
		return h.askToBlock(c, sent, back, err)
	}
	tone := ui.Success
	if len(outcome.Blocked) == 0 {
		tone = ui.Danger
	}
	return h.Pages.Finish(c, back, tone, blockedText(outcome))
}

// askToBlock asks for the reason. If the answer was refused, cause says why.
func (h *Handler) askToBlock(c echo.Context, sent url.Values, back string, cause error) error {
	var ids []int64
	for _, id := range sent["id"] {
		ids = append(ids, page.ParseID(id))
	}
	found, err := h.Moderation.Selection(c.Request().Context(), page.Actor(c), ids)
	if err != nil {
		return h.Pages.FinishRefused(c, back, err)
	}
	if len(found) == 0 {
		return h.Pages.Finish(c, back, ui.Danger, "Nothing was blocked, because what you selected has been deleted.")
	}
	view := adminviews.BlockLinksView{
		Action: c.Request().URL.RequestURI(), Cancel: back, Fields: url.Values{"id": sent["id"]}, MaxReason: moderation.MaxReason,
	}
	for _, link := range found {
		view.Fields.Set(seenPrefix+page.FormatID(link.ID), link.Seen())
		view.Links = append(view.Links, adminviews.SelectedLink{Code: link.Code, Destinations: link.Destinations()})
	}
	return h.draw(c, cause, func(s screen) templ.Component {
		view.Screen = s.Screen
		return adminviews.BlockLinksPage(view)
	})
}

func blockedText(outcome moderation.BulkOutcome) string {
	text := "Nothing was blocked."
	if n := len(outcome.Blocked); n > 0 {
		text = "Blocked " + ui.Count(int64(n), "link") + "."
	}
	if n := len(outcome.AlreadyBlocked); n > 0 {
		text += " " + english.Plural(n, "was", "were") + " blocked already."
	}
	if n := len(outcome.NotFound); n > 0 {
		text += " " + english.Plural(n, "has", "have") + " been deleted."
	}
	return text
}
