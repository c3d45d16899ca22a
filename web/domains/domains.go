package dashboard

import (
	"github.com/labstack/echo/v4"

	"terse/app/domains"
	"terse/app/fault"
	"terse/app/forms"
	"terse/models"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

const domainsPath = string(views.DomainsSection)

func (h *Handler) mountDomains(routes page.Routes) {
	routes.GET(domainsPath, func(c echo.Context) error { return h.drawDomains(c, "", nil) })
	routes.POST(domainsPath, h.addDomain)
	routes.GET(domainsPath+"/:id", h.showDomain)
	routes.POST(domainsPath+"/:id", h.editDomain)
	routes.POST(domainsPath+"/:id/verify", h.verifyDomain)
	routes.POST(domainsPath+"/:id/remove", h.removeDomain)
}

func (h *Handler) addDomain(c echo.Context) error {
	typed := c.FormValue(domains.FieldHost)
	domain, err := h.Domains.Add(c.Request().Context(), page.Actor(c), typed)
	if err != nil {
		return h.drawDomains(c, typed, err)
	}
	return h.Pages.Finish(c, views.DomainPath(domain.ID), views.Success, "Domain added. Now set its DNS records.")
}

func (h *Handler) drawDomains(c echo.Context, typed string, cause error) error {
	refused, err := framed.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.DomainsSection)
	if err != nil {
		return err
	}
	found, err := h.Domains.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view := views.DomainsView{Frame: v.Frame, Host: typed, Problem: refused.Problem, Limit: v.Plan.Tier.MaxDomains}
	for _, domain := range found {
		view.Domains = append(view.Domains, h.domainView(domain))
	}
	return page.Render(c, refused.Status(), views.DomainsPage(view))
}

func (h *Handler) domainView(domain *models.Domain) views.DomainView {
	return views.DomainView{
		ID: domain.ID, Host: domain.Host, Verified: domain.Verified(), Records: h.Domains.Records(domain),
	}
}

func domainFields(domain *models.Domain) []forms.Field {
	return []forms.Field{
		{Name: domains.FieldRoot, Label: "The domain’s root", Saved: domain.Root.URL},
		{Name: domains.FieldNotFound, Label: "An unknown code", Saved: domain.NotFound.URL},
	}
}

func (h *Handler) showDomain(c echo.Context) error {
	domain, err := h.Domains.Get(c.Request().Context(), page.Actor(c), framed.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	return h.drawDomain(c, domain, forms.New(domainFields(domain)), nil)
}

func (h *Handler) drawDomain(c echo.Context, domain *models.Domain, form *forms.Form, cause error) error {
	refused, err := framed.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.DomainsSection)
	if err != nil {
		return err
	}
	view := views.DomainPageView{Frame: v.Frame, DomainView: h.domainView(domain), Form: form, Problem: refused.Problem}
	return page.Render(c, refused.Status(), views.DomainPage(view))
}

func (h *Handler) managedDomain(c echo.Context) (*models.Domain, error) {
	return h.Domains.Managed(c.Request().Context(), page.Actor(c), framed.ParseID(c.Param("id")))
}

func (h *Handler) editDomain(c echo.Context) error {
	domain, err := h.managedDomain(c)
	if err != nil {
		return err
	}
	sent, err := framed.Sent(c)
	if err != nil {
		return err
	}
	ctx, actor, form := c.Request().Context(), page.Actor(c), forms.Read(sent, domainFields(domain))
	if form.Untouched() {
		return h.Pages.Unchanged(c, views.DomainPath(domain.ID))
	}
	if err = h.Limits.Create(ctx, actor, page.Address(c)); err == nil {
		_, err = h.Domains.Update(ctx, actor, domain.ID, domains.Patch{
			Root: form.Change(domains.FieldRoot), NotFound: form.Change(domains.FieldNotFound),
			Check: func(current *models.Domain) error { return form.Check(domainFields(current)) },
		})
	}
	if err != nil {
		return h.drawDomain(c, domain, form, err)
	}
	return h.Pages.Finish(c, views.DomainPath(domain.ID), views.Success, "Changes saved.")
}

func (h *Handler) verifyDomain(c echo.Context) error {
	domain, err := h.managedDomain(c)
	if err != nil {
		return err
	}
	ctx, actor, path := c.Request().Context(), page.Actor(c), views.DomainPath(domain.ID)
	if err = h.Limits.Create(ctx, actor, page.Address(c)); err == nil {
		domain, err = h.Domains.Verify(ctx, actor, domain.ID)
	}
	switch {
	case err != nil:
		return h.toastRefusal(c, path, err)
	case !domain.Verified():
		return h.Pages.Finish(c, path, views.Danger, "The TXT record is not there yet. DNS can take a while, and Terse keeps looking.")
	}
	return h.Pages.Finish(c, path, views.Success, "Verified. You can now make links on "+domain.Host+".")
}

func (h *Handler) removeDomain(c echo.Context) error {
	domain, err := h.managedDomain(c)
	if err != nil {
		return err
	}
	if framed.Confirmed(c) {
		if err := h.Domains.Remove(c.Request().Context(), page.Actor(c), domain.ID); err != nil {
			return h.toastRefusal(c, views.DomainPath(domain.ID), err)
		}
		return h.Pages.Finish(c, domainsPath, views.Success, "Domain removed.")
	}
	return h.Pages.Ask(c, views.DomainsSection, views.QuestionView{
		Title: "Remove this domain?", Text: "Its root and unknown names stop redirecting. To use it again you will need a new TXT record.",
		Items: []string{domain.Host}, Confirm: "Remove", Cancel: views.DomainPath(domain.ID),
	})
}

// toastRefusal answers a button that has no field to show its fault beside.
func (h *Handler) toastRefusal(c echo.Context, path string, err error) error {
	if refusal, ok := fault.As(err); ok && refusal.Kind != fault.NotFound {
		return h.Pages.Finish(c, path, views.Danger, refusal.Message)
	}
	return err
}
