package analytics

import (
	"net/url"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/labstack/echo/v4"

	"terse/app/analytics"
	"terse/app/clicks"
	"terse/models"
	"terse/paths"
	analyticsviews "terse/views/analytics"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// The fields of the form that shares a report.
const (
	kindField = "kind"
	nameField = "name"
)

const unsharedParam = "unshared"

// shareHref fills the form in with the campaign or the tag that the page is filtered by, and lists the filters that a share would lose.
func (s reportState) shareHref() string {
	form := url.Values{paths.WorkspaceParam: {page.FormatID(s.bounds.WorkspaceID)}}
	for _, facet := range analytics.Shareable {
		if name := s.filter().Links[facet]; name != "" {
			form.Set(kindField, analytics.FacetNames[facet].Filter)
			form.Set(nameField, name)
		}
	}
	for _, filter := range everyFilter() {
		if s.query.Has(filter) && filter != form.Get(kindField) {
			form.Add(unsharedParam, filter)
		}
	}
	return paths.SharedReports + "?" + form.Encode()
}

func unshared(c echo.Context) string {
	lost := slices.DeleteFunc(everyFilter(), func(filter string) bool { return !slices.Contains(c.QueryParams()[unsharedParam], filter) })
	for i, filter := range lost {
		if facet, found := analytics.FacetNamed(filter); found {
			lost[i] = facet.Noun()
		} else if filter == analytics.Names[clicks.Source].Filter {
			lost[i] = "QR code or link" // "Source" would be read as the UTM value.
		}
	}
	return english.WordSeries(lost, "and")
}

func (h *Handler) showShares(c echo.Context) error {
	return h.drawShares(c, c.QueryParam(kindField), c.QueryParam(nameField), layout.Refusal{})
}

func (h *Handler) drawShares(c echo.Context, kind, name string, refused layout.Refusal) error {
	shares, err := h.Analytics.GroupShares(c.Request().Context(), page.Actor(c).WorkspaceID)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Analytics)
	if err != nil {
		return err
	}
	view := analyticsviews.SharesView{Frame: v.Frame, Kind: kind, Name: name, Unshared: unshared(c), Problem: refused.Problem}
	for _, facet := range analytics.Shareable {
		view.Kinds = append(view.Kinds, ui.Option{Value: analytics.FacetNames[facet].Filter, Label: ui.Capital(facet.Noun())})
	}
	for _, share := range shares {
		view.Shares = append(view.Shares, analyticsviews.ShareView{
			ID: share.ID, Kind: ui.Capital(nounOf(share)), Name: share.Name,
			URL: h.Config.BaseURL + paths.SharedStats(share.Token), Since: v.Moment(share.CreatedAt),
		})
	}
	return page.Render(c, refused.Status(), analyticsviews.SharesPage(view))
}

func nounOf(share models.ReportShare) string {
	if facet, known := analytics.FacetNamed(share.Kind); known {
		return facet.Noun()
	}
	return share.Kind
}

func (h *Handler) shareReport(c echo.Context) error {
	kind, name := c.FormValue(kindField), c.FormValue(nameField)
	share, created, err := h.Analytics.ShareGroup(c.Request().Context(), page.Actor(c), kind, name)
	if err != nil {
		refused, err := layout.Refuse(c, err)
		if err != nil {
			return err
		}
		return h.drawShares(c, kind, name, refused)
	}
	if !created {
		return h.Pages.Finish(c, paths.SharedReports, "", "That "+nounOf(share)+" was already shared. Its address is below.")
	}
	return h.Pages.Finish(c, paths.SharedReports, ui.Success, "Anyone with the address can now see the "+nounOf(share)+"’s report.")
}

func (h *Handler) unshareReport(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	share, err := h.Analytics.GroupShare(ctx, actor.WorkspaceID, page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	if !page.Confirmed(c) {
		return h.Pages.Ask(c, paths.Analytics, ui.QuestionView{
			Title: "Stop sharing this " + nounOf(share) + "’s report?", Items: []string{share.Name},
			Text:    "The shared address stops working for everyone. Sharing again makes a new one.",
			Confirm: "Stop sharing", Cancel: paths.SharedReports,
		})
	}
	if err := h.Analytics.UnshareGroup(ctx, actor, share.ID); err != nil {
		return err
	}
	return h.Pages.Finish(c, paths.SharedReports, ui.Success, "That report is private again.")
}
