package links

import (
	"cmp"
	"io"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"terse/app/qrcodes"
	"terse/app/redirect"
	"terse/internal/qr"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/web/layout"
	"terse/web/page"
)

// showQR answers the one form with a preview or a download, so that a refused style is explained for both.
func (h *Handler) showQR(c echo.Context) error {
	link, err := h.Links.Get(c.Request().Context(), page.Actor(c), page.ParseID(c.Param("id")))
	if err != nil {
		return err
	}
	style, err := h.shownStyle(c)
	if err != nil {
		return err
	}
	hasLogo, download := len(style.Logo) > 0, qr.Format(c.QueryParam("download"))
	if style = asAsked(c, style); download == qr.SVG { // A file must hold its logo.
		style.LogoURL = ""
	}
	format := qr.SVG
	if download == qr.PNG {
		format = qr.PNG
	}
	image, err := qr.Draw(redirect.ScanURL(link.ShortURL), format, style)
	if err == nil && download == format {
		c.Response().Header().Set(echo.HeaderContentDisposition, page.Attachment(qrcodes.FileName(link)+"."+string(format)))
		return c.Blob(http.StatusOK, format.ContentType(), image)
	}
	refused, err := layout.Refuse(c, err)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Links)
	if err != nil {
		return err
	}
	return page.Render(c, refused.Status(), linkviews.QRPage(linkviews.QRView{
		Frame: v.Frame, Link: linkView(v, link), Style: style, HasLogo: hasLogo, SVG: string(image), Problem: refused.Problem,
	}))
}

// archiveSize is large enough for print.
const archiveSize = 1024

func (h *Handler) downloadQRCodes(c echo.Context) error {
	chosen, err := h.chosenLinks(c)
	if err != nil {
		return err
	}
	style, err := h.QRCodes.Style(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	style.Size = archiveSize
	return page.Download(c, h.Log, qrcodes.ArchiveType, qrcodes.ArchiveName, func(to io.Writer) error {
		return h.QRCodes.WriteArchive(c.Request().Context(), page.Actor(c), chosen.Links, style, to)
	})
}

// shownStyle is the workspace's default for a code inside a page, where the logo needs an address.
func (h *Handler) shownStyle(c echo.Context) (qr.Style, error) {
	style, err := h.QRCodes.Style(c.Request().Context(), page.Actor(c))
	style.LogoURL = paths.QRLogo + "?version=" + logoVersion(style)
	return style, err
}

func asAsked(c echo.Context, style qr.Style) qr.Style {
	if c.QueryParam(linkviews.NoLogoField) != "" {
		style.Logo = nil
	}
	if size := c.QueryParam(qr.FieldSize); size != "" {
		style.Size, _ = strconv.Atoi(size) // Anything but a number gives 0, which is refused by name.
	}
	style.Color = cmp.Or(c.QueryParam(qr.FieldColor), style.Color)
	style.Background = cmp.Or(c.QueryParam(qr.FieldBackground), style.Background)
	return style
}
