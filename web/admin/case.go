package admin

import (
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"terse/app/moderation"
	"terse/internal/fault"
	"terse/models"
	"terse/paths"
	adminviews "terse/views/admin"
	linkviews "terse/views/links"
	"terse/views/ui"
	weblinks "terse/web/links"
	"terse/web/page"
)

var decided = map[moderation.Action]string{
	moderation.Dismiss: "The reports are dismissed.",
	moderation.Reopen:  "The reports are open again.", moderation.BlockLink: "The link is blocked.",
	moderation.BlockHost: "The host is blocked.", moderation.SuspendOwner: "The owner is suspended.",
}

func (h *Handler) drawCase(c echo.Context, cause error) error {
	found, err := h.Moderation.Case(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	return h.draw(c, cause, func(s screen) templ.Component {
		return adminviews.CasePage(caseView(s, found))
	})
}

func (h *Handler) decide(c echo.Context) error {
	id, action := page.ParseID(c.Param("id")), moderation.Action(c.FormValue("action"))
	decision := moderation.Decision{Action: action, Reason: c.FormValue("reason"), Host: c.FormValue("host"), Seen: c.FormValue("seen")}
	if err := h.Moderation.Decide(c.Request().Context(), page.Actor(c), id, decision); err != nil {
		return h.drawCase(c, err)
	}
	return h.Pages.Finish(c, paths.AdminLink(id), ui.Success, decided[action])
}

func (h *Handler) answerAppeal(c echo.Context) error {
	id, outcome := page.ParseID(c.Param("id")), c.FormValue("outcome")
	err := h.Moderation.Answer(c.Request().Context(), page.Actor(c), id, outcome, c.FormValue("answer"))
	if fault.Is(err, fault.Invalid) {
		err = fault.Blame("answer", err)
	}
	if err != nil {
		return h.drawCase(c, err)
	}
	return h.Pages.Finish(c, paths.AdminLink(id), ui.Success, "The appeal is "+outcome+", and the owner is told.")
}

var caseActions = adminviews.CaseActions{
	Dismiss: string(moderation.Dismiss), Reopen: string(moderation.Reopen),
	BlockLink: string(moderation.BlockLink), BlockHost: string(moderation.BlockHost), SuspendOwner: string(moderation.SuspendOwner),
	Accept: moderation.Accepted, Reject: moderation.Rejected,
}

func caseView(s screen, found moderation.LinkCase) adminviews.CaseView {
	v := s.viewer
	view := adminviews.CaseView{
		Screen: s.Screen, LinkRow: linkRow(found.LinkSummary), OtherURLs: found.OtherURLs, Digest: found.Digest,
		Created: v.Moment(found.CreatedAt), Anonymous: found.Anonymous, Author: found.Author, AuthorID: found.AuthorID, OwnerID: found.OwnerID,
		Blocks: blockRows(v, found.Blocks), Appeal: weblinks.AppealRecord(v, found.Appeal),
		Host: found.Host, HostLinks: found.HostLinks, OwnerLinks: found.OwnerLinks, Actions: caseActions, Preview: cardView(found.Preview),
	}
	view.WidelyBlocked = slices.ContainsFunc(found.Blocks, func(b moderation.BlockEntry) bool { return b.Scope != models.BlockLink })
	view.Dismissed = slices.ContainsFunc(found.Reports, func(r moderation.AbuseReport) bool { return r.Outcome == moderation.Dismissed })
	for _, report := range found.Reports {
		view.Reports = append(view.Reports, adminviews.ReportRow{
			Category: categoryLabel(report.Category), Words: report.Words, Outcome: report.Outcome, At: v.Moment(report.CreatedAt),
			Destination: report.Destination, OtherURLs: report.OtherURLs, LinkDeleted: report.LinkDeleted, Preview: cardView(report.Preview),
		})
	}
	for _, other := range found.OtherHosts {
		view.OtherHosts = append(view.OtherHosts, adminviews.HostRow{Host: other.Host, Links: other.Links})
	}
	return view
}

func cardView(preview moderation.SocialPreview) linkviews.CardView {
	return weblinks.CardView(models.Preview(preview), paths.AdminImage)
}

func (h *Handler) showImage(c echo.Context) error {
	image, err := h.Links.AnyImage(c.Request().Context(), page.Actor(c), strings.TrimSuffix(c.Param("file"), ".jpg"))
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "image/jpeg", image)
}

func categoryLabel(name string) string {
	for _, category := range moderation.Categories {
		if category.Name == name {
			return category.Label
		}
	}
	return name
}
