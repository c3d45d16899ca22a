package api

import (
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/redirect"
	"terse/internal/qr"
)

// QRStyle is how a QR code looks.
type QRStyle struct {
	Size       int    `query:"size" default:"512" doc:"The width and the height, from 128 to 2048 pixels."`
	Color      string `query:"color" default:"000000" doc:"Six hexadecimal digits. It must be clearly darker than the background."`
	Background string `query:"background" default:"ffffff"`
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
				Content:     map[string]*huma.MediaType{format.ContentType(): {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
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
			image, err := qr.Draw(redirect.ScanURL(link.ShortURL), format, qr.Style(in.QRStyle))
			return &picture{ContentType: format.ContentType(), Body: image}, err
		})
	}
}
