package links

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// namedInQuestion is how many links are listed in a question about them.
const namedInQuestion = 5

func (h *Handler) renewLinks(c echo.Context) error {
	chosen, err := h.chosenLinks(c)
	if err != nil {
		return err
	}
	dated := func(link *links.Link) bool { return link.RequestedEnd() != nil && link.End().After(h.Now()) }
	if slices.ContainsFunc(chosen.Links, dated) && !page.Confirmed(c) {
		return h.askAbout(c, chosen.Links, ui.QuestionView{
			Title: "Drop the chosen end date?", Confirm: "Renew", Action: paths.RenewLinks,
			Text: "Renewing gives a link the tier’s whole lifetime from now, in place of any end date that you chose.",
		}, layout.Refusal{})
	}
	outcome, err := h.Links.RenewAll(c.Request().Context(), page.Actor(c), chosen)
	if err != nil {
		return err
	}
	tone, text := renewalToast(outcome, layout.Zone(c))
	return h.Pages.Finish(c, back(c), tone, text)
}

func (h *Handler) deleteLinks(c echo.Context) error {
	chosen, err := h.chosenLinks(c)
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.askToDelete(c, chosen.Links)
	}
	outcome, err := h.Links.DeleteAll(c.Request().Context(), page.Actor(c), chosen)
	if err != nil {
		return err
	}
	next := back(c)
	from, _, _ := strings.Cut(next, "?")
	if slices.ContainsFunc(outcome.Done, func(link *links.Link) bool { return strings.HasPrefix(from+"/", paths.Link(link.ID)+"/") }) {
		next = paths.Links
	}
	tone, text := outcomeToast(outcome, "Deleted")
	return h.Pages.Finish(c, next, tone, text)
}

func (h *Handler) askToDelete(c echo.Context, chosen []*links.Link) error {
	question := ui.QuestionView{Title: "Delete this link?", Confirm: "Delete", Action: paths.DeleteLinks}
	lapsed := 0
	for _, link := range chosen {
		if link.Expired(h.Now()) {
			lapsed++
		}
	}
	switch {
	case len(chosen) == 1 && lapsed == 1:
		question.Text = "It has expired, so deleting it makes no room for another. Its clicks are erased."
	case len(chosen) == 1:
		question.Text = "It stops working at once, wherever it was shared, and its clicks are erased."
	case lapsed == len(chosen):
		question.Text = "They have expired, so deleting them makes no room for others. Their clicks are erased."
	default:
		question.Text = "They stop working at once, wherever they were shared, and their clicks are erased."
		if lapsed > 0 {
			question.Text += " Deleting the " + ui.Count(int64(lapsed), "expired link") + " among them makes no room for others."
		}
	}
	if question.Text += " This cannot be undone."; len(chosen) > 1 {
		question.Title = "Delete " + ui.Count(int64(len(chosen)), "link") + "?"
	}
	return h.askAbout(c, chosen, question, layout.Refusal{})
}

func (h *Handler) trackLinks(c echo.Context) error {
	chosen, err := h.chosenLinks(c)
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.askAbout(c, chosen.Links, ui.QuestionView{
			Title: "Track conversions?", Confirm: "Track conversions", Action: paths.TrackLinks, Harmless: true,
			Text: "Each visitor arrives with a terse_id in the address, which your server posts to /v1/conversions " +
				"with a lead or a sale.",
		}, layout.Refusal{})
	}
	outcome, err := h.Links.TrackAll(c.Request().Context(), page.Actor(c), chosen)
	if err != nil {
		return err
	}
	tone, text := outcomeToast(outcome, "Turned on conversion tracking for")
	return h.Pages.Finish(c, back(c), tone, text)
}

func (h *Handler) archiveLinks(archived bool, verb string) echo.HandlerFunc {
	return func(c echo.Context) error {
		chosen, err := h.chosenLinks(c)
		if err != nil {
			return err
		}
		outcome, err := h.Links.ArchiveAll(c.Request().Context(), page.Actor(c), chosen, archived)
		if err != nil {
			return err
		}
		tone, text := outcomeToast(outcome, verb)
		return h.Pages.Finish(c, back(c), tone, text)
	}
}

func (h *Handler) tagLinks(c echo.Context) error {
	chosen, err := h.chosenLinks(c)
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.askForTags(c, chosen.Links, layout.Refusal{})
	}
	add, remove := strings.Split(c.FormValue("add"), ","), strings.Split(c.FormValue("remove"), ",")
	outcome, err := h.Links.TagAll(c.Request().Context(), page.Actor(c), chosen, add, remove)
	if err != nil {
		return err
	}
	if outcome.Changed() > 0 || len(outcome.Refused) == 0 {
		tone, text := outcomeToast(outcome, "Changed the tags of")
		return h.Pages.Finish(c, back(c), tone, text)
	}
	refused, err := layout.Refuse(c, outcome.Refused[0].Cause)
	if err != nil {
		return err
	}
	return h.askForTags(c, refusedLinks(outcome), refused)
}

func (h *Handler) askForTags(c echo.Context, chosen []*links.Link, refused layout.Refusal) error {
	return h.askAbout(c, chosen, ui.QuestionView{
		Title: "Tag " + ui.Count(int64(len(chosen)), "link"), Text: "Separate tags with commas. Other tags stay as they are.",
		Confirm: "Save tags", Action: paths.TagLinks,
		Inputs: []ui.FieldView{
			{Name: "add", Label: "Add", Value: c.FormValue("add"), Error: refused.Text},
			{Name: "remove", Label: "Remove", Value: c.FormValue("remove")},
		},
	}, refused)
}

func (h *Handler) askAbout(c echo.Context, chosen []*links.Link, question ui.QuestionView, refused layout.Refusal) error {
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	question.Frame, question.Cancel, question.Fields = v.Frame, back(c), url.Values{"back": {back(c)}}
	for _, link := range chosen[:min(len(chosen), namedInQuestion)] {
		question.Items = append(question.Items, linkView(v, link).Name())
	}
	if len(chosen) > links.MaxPageSize {
		question.Fields.Set(linkviews.AllMatchingField, "true")
		question.Fields.Set(linkviews.MatchesField, c.FormValue(linkviews.MatchesField))
	} else {
		for _, link := range chosen {
			question.Fields.Add("id", page.FormatID(link.ID))
		}
	}
	if unnamed := len(chosen) - namedInQuestion; unnamed > 0 {
		question.Items = append(question.Items, "and "+humanize.Comma(int64(unnamed))+" more")
	}
	return page.Render(c, refused.Status(), ui.QuestionPage(question))
}

func (h *Handler) chosenLinks(c echo.Context) (links.Selection, error) {
	form, err := c.FormParams()
	if err != nil {
		return links.Selection{}, err
	}
	if form.Get(linkviews.AllMatchingField) != "" {
		return h.allMatching(c)
	}
	ids := make([]int64, len(form["id"]))
	for i, id := range form["id"] {
		ids[i] = page.ParseID(id)
	}
	return h.Links.Select(c.Request().Context(), page.Actor(c), ids)
}

// allMatching refuses a list that has grown since its user saw how many links it had.
func (h *Handler) allMatching(c echo.Context) (links.Selection, error) {
	chosen, err := h.Links.SelectMatching(c.Request().Context(), page.Actor(c), queryOf(listedWith(c)))
	if count := int64(len(chosen.Links)); err == nil && count > page.ParseID(c.FormValue(linkviews.MatchesField)) {
		err = fault.New(fault.Conflict, "Nothing was changed, because more links match now: %s. Reload the list, and select them again.",
			humanize.Comma(count))
	}
	return chosen, err
}

// listedWith is the filter of the list that a form was on.
func listedWith(c echo.Context) linkviews.LinkFilter {
	_, query, _ := strings.Cut(back(c), "?")
	values, _ := url.ParseQuery(query) // back has just written it.
	return filterOf(values)
}

// back is the page that the form was on.
func back(c echo.Context) string { return backFrom(c.FormValue("back"), paths.Links) }

var linksPage = regexp.MustCompile(`^` + paths.Links + `/\d+(/clicks|/history)?$`)

// backFrom rebuilds an address that a form sent, so that it can only be the list or a link's page.
func backFrom(sent, otherwise string) string {
	switch from, err := url.Parse(sent); {
	case err != nil || sent == "":
		return otherwise
	case linksPage.MatchString(from.Path):
		return (&url.URL{Path: from.Path, RawQuery: from.Query().Encode()}).String()
	default:
		return filterOf(from.Query()).Path()
	}
}
