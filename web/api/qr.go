package api

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/qrcodes"
	"terse/app/redirect"
	"terse/internal/qr"
)

// QRLogoPath takes an image as its body.
const QRLogoPath = "/v1/qr-style/logo"

// QRStyle is how a QR code looks, where that is not as the workspace's default.
type QRStyle struct {
	Size       int    `query:"size" default:"512" doc:"The width and the height, from 128 to 2048 pixels."`
	Color      string `query:"color" default:"000000" doc:"Six hexadecimal digits, clearly darker than the background. Colours that the workspace has saved replace the defaults."`
	Background string `query:"background" default:"ffffff"`
	Logo       bool   `query:"logo" default:"true" doc:"Whether to draw the workspace's logo, if it has one."`
}

// SavedQRStyle is the workspace's default.
type SavedQRStyle struct {
	Color      string `json:"color" example:"#000000"`
	Background string `json:"background" example:"#ffffff"`
	HasLogo    bool   `json:"has_logo"`
}

// QRStylePatch is the body that changes it. An absent field keeps its value, and null makes it black or white.
type QRStylePatch struct {
	Color      optional[string] `json:"color,omitempty" example:"#1a2b6c"`
	Background optional[string] `json:"background,omitempty" example:"#ffffff"`
}

type savedQRStyle struct{ Body SavedQRStyle }

func answerQRStyle(style qr.Style, err error) (*savedQRStyle, error) {
	return &savedQRStyle{SavedQRStyle{Color: style.Color, Background: style.Background, HasLogo: len(style.Logo) > 0}}, err
}

func (h *Handler) qrStyle(c call, asked *QRStyle) (qr.Style, error) {
	style, err := h.QRCodes.Style(c, c.actor)
	// The request's own, since asked cannot tell a colour that was sent from the description's default.
	sent := c.echo.QueryParam
	style.Color, style.Background = cmp.Or(sent(qr.FieldColor), style.Color), cmp.Or(sent(qr.FieldBackground), style.Background)
	style.Size = asked.Size
	if !asked.Logo {
		style.Logo = nil
	}
	return style, err
}

type picture struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (h *Handler) mountQR() {
	for _, format := range []qr.Format{qr.SVG, qr.PNG} {
		name := strings.ToUpper(string(format))
		operation(h, huma.Operation{
			OperationID: "getQR" + name, Method: http.MethodGet, Path: "/v1/urls/{code}/qr." + string(format),
			Summary: "Get a link's QR code as " + name, Tags: linksTag,
			Description: "The code holds the short URL and ?qr=1, by which statistics tell scans from other clicks.",
			Responses: map[string]*huma.Response{"200": {
				Description: "The image.",
				Content:     map[string]*huma.MediaType{format.ContentType(): {Schema: binary()}},
			}},
		}, func(c call, in *struct {
			LinkName
			QRStyle
		},
		) (*picture, error) {
			link, err := h.find(c, &in.LinkName)
			if err != nil {
				return nil, err
			}
			style, err := h.qrStyle(c, &in.QRStyle)
			if err != nil {
				return nil, err
			}
			image, err := qr.Draw(redirect.ScanURL(link.ShortURL), format, style)
			return &picture{ContentType: format.ContentType(), Body: image}, err
		})
	}
	operation(h, huma.Operation{
		OperationID: "getQRArchive", Method: http.MethodGet, Path: "/v1/qr.zip", Summary: "Get the QR codes of many links", Tags: linksTag,
		Responses: map[string]*huma.Response{"200": {
			Description: "A PNG and an SVG for each link that matches, of which there may be 1,000.",
			Content:     map[string]*huma.MediaType{qrcodes.ArchiveType: {Schema: binary()}},
		}},
	}, h.qrArchive)
	h.mountQRStyle()
}

func (h *Handler) qrArchive(c call, in *struct {
	LinkFilter
	QRStyle
},
) (*huma.StreamResponse, error) {
	chosen, err := h.Links.SelectMatching(c, c.actor, in.query())
	if err != nil {
		return nil, err
	}
	style, err := h.qrStyle(c, &in.QRStyle)
	return h.download(c, qrcodes.ArchiveType, qrcodes.ArchiveName, func(to io.Writer) error {
		return h.QRCodes.WriteArchive(c, c.actor, chosen.Links, style, to)
	}), err
}

func (h *Handler) mountQRStyle() {
	route := routesUnder("", linksTag)
	operation(h, route("getQRStyle", http.MethodGet, "/v1/qr-style", "Get the default style of QR codes"),
		func(c call, _ *struct{}) (*savedQRStyle, error) { return answerQRStyle(h.QRCodes.Style(c, c.actor)) })
	operation(h, route("updateQRStyle", http.MethodPatch, "/v1/qr-style", "Set the default colours of QR codes"),
		func(c call, in *struct{ Body QRStylePatch }) (*savedQRStyle, error) {
			return answerQRStyle(h.QRCodes.Update(c, c.actor, qrcodes.Patch{Color: in.Body.Color.Value, Background: in.Body.Background.Value}))
		})
	upload := route("setQRLogo", http.MethodPut, QRLogoPath, "Upload the logo of QR codes")
	upload.RequestBody = imageBody("1 MiB and 4 megapixels")
	operation(h, upload, func(c call, _ *struct{}) (*savedQRStyle, error) {
		return answerQRStyle(h.QRCodes.Update(c, c.actor, qrcodes.Patch{Logo: c.echo.Request().Body}))
	})
	operation(h, route("removeQRLogo", http.MethodDelete, QRLogoPath, "Remove that logo"), func(c call, _ *struct{}) (*struct{}, error) {
		_, err := h.QRCodes.Update(c, c.actor, qrcodes.Patch{RemoveLogo: true})
		return nil, err
	})
}
