package domains

import (
	"github.com/labstack/echo/v4"

	"terse/app/domains"
	"terse/internal/forms"
	"terse/models"
	"terse/paths"
	domainviews "terse/views/domains"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) addDomain(c echo.Context) error {
	typed := c.FormValue(domains.FieldHost)
	domain, err := h.Domains.Add(c.Request().Context(), page.Actor(c), typed)
	if err != nil {
		return h.drawDomains(c, typed, err)
	}
	return h.Pages.Finish(c, paths.Domain(domain.ID), ui.Success, "Domain added. Now set its DNS records.")
}

func (h *Handler) drawDomains(c echo.Context, typed string, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Domains)
	if err != nil {
		return err
	}
	found, err := h.Domains.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view := domainviews.DomainsView{Frame: v.Frame, Host: typed, Problem: refused.Problem, Limit: layout.Limit(v.Plan.Tier.MaxDomains)}
	for _, domain := range found {
		view.Domains = append(view.Domains, h.domainView(domain))
	}
	return page.Render(c, refused.Status(), domainviews.DomainsPage(view))
}

func (h *Handler) domainView(domain *models.Domain) domainviews.DomainView {
	view := domainviews.DomainView{ID: domain.ID, Host: domain.Host, Verified: domain.Verified()}
	for _, record := range h.Domains.Records(domain) {
		view.Records = append(view.Records, domainviews.RecordView{Type: record.Type, Name: record.Name, Value: record.Value})
	}
	return view
}

func domainFields(domain *models.Domain) []forms.Field {
	return []forms.Field{
		{Name: domains.FieldRoot, Label: "The domain’s root", Saved: domain.Root.URL},
		{Name: domains.FieldNotFound, Label: "An unknown code", Saved: domain.NotFound.URL},
		{Name: domains.FieldAppleAssociation, Label: "apple-app-site-association", Saved: domain.AppleAssociation},
		{Name: domains.FieldAssetLinks, Label: "assetlinks.json", Saved: domain.AssetLinks},
	}
}

func (h *Handler) showDomain(c echo.Context) error {
	domain, err := h.Domains.Get(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	return h.drawDomain(c, domain, forms.New(domainFields(domain)), nil)
}

func (h *Handler) drawDomain(c echo.Context, domain *models.Domain, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Domains)
	if err != nil {
		return err
	}
	view := domainviews.DomainPageView{Frame: v.Frame, DomainView: h.domainView(domain), Form: form, Problem: refused.Problem}
	return page.Render(c, refused.Status(), domainviews.DomainPage(view))
}

func (h *Handler) managedDomain(c echo.Context) (*models.Domain, error) {
	return h.Domains.Managed(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
}

func (h *Handler) editDomain(c echo.Context) error {
	domain, err := h.managedDomain(c)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	ctx, actor, form := c.Request().Context(), page.Actor(c), forms.Read(sent, domainFields(domain))
	if form.Untouched() {
		return h.Pages.Unchanged(c, paths.Domain(domain.ID))
	}
	_, err = h.Domains.Update(ctx, actor, domain.ID, domains.Patch{
		Root: form.Change(domains.FieldRoot), NotFound: form.Change(domains.FieldNotFound),
		AppleAssociation: form.Change(domains.FieldAppleAssociation), AssetLinks: form.Change(domains.FieldAssetLinks),
		Check: func(current *models.Domain) error { return form.Check(domainFields(current)) },
	})
	if err != nil {
		return h.drawDomain(c, domain, form, err)
	}
	return h.Pages.Finish(c, paths.Domain(domain.ID), ui.Success, "Changes saved.")
}

func (h *Handler) verifyDomain(c echo.Context) error {
	domain, err := h.managedDomain(c)
	if err != nil {
		return err
	}
	ctx, actor, path := c.Request().Context(), page.Actor(c), paths.Domain(domain.ID)
	domain, err = h.Domains.Verify(ctx, actor, domain.ID)
	switch {
	case err != nil:
		return h.Pages.FinishRefused(c, path, err)
	case !domain.Verified():
		return h.Pages.Finish(c, path, ui.Danger, "The TXT record is not there yet. DNS can take a while, and we keep looking.")
	}
	return h.Pages.Finish(c, path, ui.Success, "Verified. You can now make links on "+domain.Host+".")
}

func (h *Handler) removeDomain(c echo.Context) error {
	domain, err := h.managedDomain(c)
	if err != nil {
		return err
	}
	if page.Confirmed(c) {
		if err := h.Domains.Remove(c.Request().Context(), page.Actor(c), domain.ID, true); err != nil {
			return h.Pages.FinishRefused(c, paths.Domain(domain.ID), err)
		}
		return h.Pages.Finish(c, paths.Domains, ui.Success, "Domain removed.")
	}
	return h.Pages.Ask(c, paths.Domains, ui.QuestionView{
		Title: "Remove this domain?",
		Text: "Its root and unknown names stop redirecting, and so do the old addresses of links that have moved from it. " +
			"To use it again you will need a new TXT record.",
		Items: []string{domain.Host}, Confirm: "Remove", Cancel: paths.Domain(domain.ID),
	})
}
