package links

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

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
	style, download := qrStyle(c), qr.Format(c.QueryParam("download"))
	format := qr.SVG
	if download == qr.PNG {
		format = qr.PNG
	}
	image, err := qr.Draw(redirect.ScanURL(link.ShortURL), format, style)
	if err == nil && download == format {
		c.Response().Header().Set(echo.HeaderContentDisposition, page.Attachment(link.Code+"-qr."+string(format)))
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
		Frame: v.Frame, Link: linkView(v, link), Style: style, SVG: string(image), Problem: refused.Problem,
	}))
}

func qrStyle(c echo.Context) qr.Style {
	style := qr.Plain
	if size := c.QueryParam(qr.FieldSize); size != "" {
		style.Size, _ = strconv.Atoi(size) // Anything but a number gives 0, which is refused by name.
	}
	style.Color = cmp.Or(c.QueryParam(qr.FieldColor), style.Color)
	style.Background = cmp.Or(c.QueryParam(qr.FieldBackground), style.Background)
	return style
}
