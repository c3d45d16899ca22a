package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/fault"
	"terse/app/forms"
	"terse/app/links"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

const trendDays = 14

func (h *Handler) listLinks(c echo.Context) error {
	return h.drawLinks(c, forms.New(blankFields()), framed.Refusal{})
}

func (h *Handler) createLink(c echo.Context) error {
	sent, err := framed.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, blankFields())
	link, created, err := h.create(c, sent, form)
	if err != nil {
		refused, err := framed.Refuse(c, err)
		if err != nil {
			return err
		}
		return h.drawLinks(c, form, refused)
	}
	path := fmt.Sprintf("%s?made=%d", linksPath, link.ID)
	if !created {
		path += "&repeat=1"
	}
	return c.Redirect(http.StatusSeeOther, path)
}

func (h *Handler) create(c echo.Context, sent url.Values, form *forms.Form) (link *links.Link, created bool, err error) {
	ctx, actor := c.Request().Context(), page.Actor(c)
	input := links.Input{
		LongURL: destinationOf(form, ""), Alias: form.Value(links.FieldAlias), Expiry: form.Value(links.FieldExpiry),
		Title: form.Value(links.FieldTitle), Notes: form.Value(links.FieldNotes), Tags: strings.Split(form.Value(links.FieldTags), ","),
		Domain: sent.Get(links.FieldDomain), Zone: formZone(c), TitleSuggested: form.Value(links.FieldTitle) == suggestedTitle(c),
	}
	// The nonce tells a retry from a second link that is meant to be alike, and the fields tell it from a form that was used again.
	if sent.Has(views.NonceField) {
		input.RetryKey = sent.Encode()
	}
	if input.Controls, err = controlsOf(form); err != nil {
		return nil, false, err
	}
	if err := h.Limits.CreateMany(ctx, actor, page.Address(c), input.Cost()); err != nil {
		return nil, false, err
	}
	return h.Links.Create(ctx, actor, input)
}

func (h *Handler) drawLinks(c echo.Context, form *forms.Form, refused framed.Refusal) error {
	ctx := c.Request().Context()
	v, err := h.Pages.Viewer(c, views.LinksSection)
	if err != nil {
		return err
	}
	view := views.LinksView{
		Frame: v.Frame, Form: h.formView(c, v, form, refused), Filter: filterOf(c.QueryParams()), Repeat: c.QueryParams().Has("repeat"),
	}
	if err := h.fillList(c, v, &view); err != nil {
		return err
	}
	if err := h.markDead(c, view.Links); err != nil {
		return err
	}
	if view.Tags, err = h.Links.Tags(ctx, v.Actor); err != nil {
		return err
	}
	if id := framed.ParseID(c.QueryParam("made")); id != 0 {
		made, err := h.Links.Get(ctx, v.Actor, id)
		if err == nil {
			view.Made = new(linkView(v, made))
		} else if !fault.Is(err, fault.NotFound) { // The back button can lead here after the link is deleted.
			return err
		}
	}
	return page.Render(c, refused.Status(), views.LinksPage(view))
}

func filterOf(query url.Values) views.LinkFilter {
	return views.LinkFilter{
		Search: query.Get("q"), Status: query.Get("status"), Tag: query.Get("tag"), Domain: query.Get("domain"), Sort: query.Get("sort"), Cursor: query.Get("cursor"),
	}
}

func (h *Handler) fillList(c echo.Context, v framed.Viewer, view *views.LinksView) error {
	ctx, filter := c.Request().Context(), view.Filter
	found, err := h.Links.List(ctx, v.Actor, links.Query{
		Search: filter.Search, Status: links.Status(filter.Status), Tag: filter.Tag, Domain: filter.Domain, Order: links.Order(filter.Sort), Cursor: filter.Cursor,
	})
	if err != nil {
		return err
	}
	ids := make([]int64, len(found.Links))
	for i, link := range found.Links {
		ids[i] = link.ID
	}
	trends, err := h.Analytics.Sparklines(ctx, ids, trendDays, v.Zone)
	for _, link := range found.Links {
		row := linkView(v, link)
		row.Trend = trends[link.ID]
		view.Links = append(view.Links, row)
	}
	view.NextCursor = found.NextCursor
	return err
}

func linkView(v framed.Viewer, link *links.Link) views.LinkView {
	control := link.Controls()
	view := views.LinkView{
		ID: link.ID, ShortURL: link.ShortURL, Code: link.Code, OnCustomDomain: link.Host != "", LongURL: link.Destination,
		Title: link.Title, Notes: link.Notes, Tags: link.Tags,
		Expired: link.Status == links.Expired, Blocked: link.Status == links.Blocked, UsedUp: link.Status == links.UsedUp,
		Created: v.Moment(link.CreatedAt), Expires: v.OptionalMoment(link.End()), Clicks: link.Clicks,
		Fallback: control.Fallback, HasPassword: control.PasswordHash != "", Routed: len(control.Rules)+len(control.Split) > 0,
		MaxClicks: control.MaxClicks, UsedClicks: link.UsedClicks, ImportedClicks: link.ImportedClicks,
	}
	view.Lapsed, view.DomainLost = link.Expired(view.Created.Now), link.Status == links.DomainLost
	if link.Status == links.Scheduled {
		view.Starts = v.OptionalMoment(control.Start())
	}
	return view
}
