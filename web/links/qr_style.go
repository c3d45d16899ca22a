package links

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"terse/app/qrcodes"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/internal/picture"
	"terse/internal/qr"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func qrStyleFields(style qr.Style) []forms.Field {
	return []forms.Field{
		{Name: qr.FieldColor, Label: "Colour", Saved: style.Color},
		{Name: qr.FieldBackground, Label: "Background", Saved: style.Background},
	}
}

func (h *Handler) showQRStyle(c echo.Context) error { return h.drawQRStyle(c, nil, nil) }

// drawQRStyle draws the page with what was typed, if anything was. If a form failed, cause says why.
func (h *Handler) drawQRStyle(c echo.Context, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	style, err := h.shownStyle(c)
	if err != nil {
		return err
	}
	sample, err := qr.Draw(h.Hosts.ShortURL("", ""), qr.SVG, asAsked(c, style))
	unfit, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.QRStyle)
	if err != nil {
		return err
	}
	_, _, noUpload := c.Request().FormFile(qr.FieldLogo)
	return page.Render(c, refused.Status(), linkviews.QRStylePage(linkviews.QRStyleView{
		Frame: v.Frame, Form: cmp.Or(form, forms.New(qrStyleFields(style))), Problem: refused.Problem, Sample: string(sample),
		NoSample: unfit.Text,
		HasLogo:  len(style.Logo) > 0, RemoveLogo: c.FormValue(forms.RemovePrefix+qr.FieldLogo) != "", LogoLost: noUpload == nil,
		LogoBytes: picture.Logo.Bytes, LogoTooLarge: picture.Logo.TooLarge().Message,
	}))
}

func (h *Handler) editQRStyle(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	saved, err := h.QRCodes.Style(ctx, actor)
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, qrStyleFields(saved))
	patch := qrcodes.Patch{
		Color: form.Change(qr.FieldColor), Background: form.Change(qr.FieldBackground), RemoveLogo: sent.Has(forms.RemovePrefix + qr.FieldLogo),
		Check: func(current qr.Style) error { return form.Check(qrStyleFields(current)) },
	}
	if logo, _, err := c.Request().FormFile(qr.FieldLogo); err == nil {
		defer logo.Close()
		patch.Logo = logo
	} else if form.Untouched() && !patch.RemoveLogo {
		return h.Pages.Unchanged(c, paths.QRStyle)
	}
	if _, err := h.QRCodes.Update(ctx, actor, patch); err != nil {
		return h.drawQRStyle(c, form, err)
	}
	return h.Pages.Finish(c, paths.QRStyle, ui.Success, "Saved. New downloads have this style.")
}

func logoVersion(style qr.Style) string { return fmt.Sprintf("%.8x", sha256.Sum256(style.Logo)) }

func (h *Handler) showQRLogo(c echo.Context) error {
	style, err := h.QRCodes.Style(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	if len(style.Logo) == 0 {
		return fault.New(fault.NotFound, "This workspace’s QR codes have no logo.")
	}
	if c.QueryParam("version") == logoVersion(style) {
		c.Response().Header().Set(echo.HeaderCacheControl, "private, max-age=3600")
	}
	return c.Blob(http.StatusOK, qr.PNG.ContentType(), style.Logo)
}
