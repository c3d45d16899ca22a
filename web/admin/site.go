package admin

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/labstack/echo/v4"

	"terse/app/site"
	"terse/internal/forms"
	"terse/internal/picture"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

// MaxSiteFormBytes leaves room for a logo that is too large, so that it is refused beside its field.
var MaxSiteFormBytes = site.MaxRequestBytes + 2*int64(picture.Logo.Bytes)

func (h *Handler) mountSite(routes page.Routes) {
	routes.GET(paths.AdminSite, func(c echo.Context) error { return h.drawSite(c, nil, nil) })
	routes.POST(paths.AdminSite, h.saveSite)
	routes.POST(paths.AdminPurpose, h.setPurpose)
}

// siteFields leaves out the purpose, which has a form of its own.
func siteFields(values *site.Site) []forms.Field {
	return slices.DeleteFunc(values.Fields(), func(field forms.Field) bool { return field.Name == site.FieldPurpose })
}

func (h *Handler) saveSite(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	saved, err := h.Site.Get(ctx, actor)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, siteFields(saved))
	changes := siteChanges(form)
	changes.RemoveLogo = sent.Has(forms.RemovePrefix + site.FieldLogo)
	if logo, _, err := c.Request().FormFile(site.FieldLogo); err == nil {
		defer logo.Close()
		changes.Logo = logo
	}
	if changes == (site.Changes{}) {
		return h.Pages.Unchanged(c, paths.AdminSite)
	}
	if _, err := h.Site.Update(ctx, actor, changes, func(current *site.Site) error { return form.Check(siteFields(current)) }); err != nil {
		return h.drawSite(c, form, err)
	}
	if !h.Site.HasWayIn() && (changes.Passkeys != nil || changes.EmailSignIn != nil) {
		return h.Pages.Finish(c, paths.AdminSite, ui.Danger, "Saved. Now nobody, you included, can sign in again without a one-time link "+
			"from an admin or the command line.")
	}
	return h.Pages.Finish(c, paths.AdminSite, ui.Success, "Saved.")
}

func siteChanges(form *forms.Form) site.Changes {
	ticked := func(name string) *bool { return forms.Toggled(form.Change(name)) }
	return site.Changes{
		Name: form.Change(site.FieldName), Accent: form.Change(site.FieldAccent), SupportEmail: form.Change(site.FieldSupportEmail),
		Terms: form.Change(site.FieldTerms), Privacy: form.Change(site.FieldPrivacy), ReservedNames: form.Change(site.FieldReservedNames),
		SignUp: form.Change(site.FieldSignUp), SignUpDomains: form.Change(site.FieldSignUpDomains),
		DefaultTier: form.Change(site.FieldDefaultTier), InvitationSignUp: ticked(site.FieldInvitationSignUp),
		EmailSignIn: ticked(site.FieldEmailSignIn), Passkeys: ticked(site.FieldPasskeys), AdminPasskey: ticked(site.FieldAdminPasskey),
	}
}

// drawSite draws the page with what was typed, if anything was. If a form failed, cause says why.
func (h *Handler) drawSite(c echo.Context, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.viewer(c)
	if err != nil {
		return err
	}
	values, err := h.Site.Get(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view := adminviews.SiteView{
		Frame: v.Frame, Form: form, Problem: refused.Problem, Purpose: values.Purpose, HasLogo: len(values.Logo) > 0,
		PasskeyObstacle: h.passkeyObstacle(), MaxLogoBytes: picture.Logo.Bytes, LogoTooLarge: picture.Logo.TooLarge().Message,
		RemoveLogo: c.Request().PostFormValue(forms.RemovePrefix+site.FieldLogo) != "",
		LogoLimits: fmt.Sprintf("PNG, JPEG, GIF or WebP, of up to %s and %d megapixels. Only its pixels are kept.",
			humanize.IBytes(uint64(picture.Logo.Bytes)), picture.Logo.Pixels>>20),
	}
	if c.Request().MultipartForm != nil && len(c.Request().MultipartForm.File) > 0 && refused.Field != site.FieldLogo {
		view.LogoLimits = "The logo was not saved either. Choose it again."
	}
	if form == nil {
		view.Form = forms.New(siteFields(values))
	}
	if err := h.Site.MailObstacle(); err != nil {
		view.MailObstacle = err.Error()
	}
	tiers, err := h.tierOptions(c)
	if err != nil {
		return err
	}
	view.Tiers = forAccounts(tiers)
	return page.Render(c, refused.Status(), adminviews.SitePage(view))
}
