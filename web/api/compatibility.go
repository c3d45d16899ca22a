package api

import (
	"cmp"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/links"
	"terse/internal/fault"
	"terse/web/page"
)

var compatibilityTag = []string{"Other routes"}

// Shortening is NewLink for clients that call the destination url.
type Shortening struct {
	URL     string `json:"url,omitempty" example:"https://example.com/a/long/address"`
	LongURL string `json:"long_url,omitempty" doc:"Another name for url."`
	LinkOptions
}

// Extraction is where a short link leads.
type Extraction struct {
	LongURL string `json:"long_url"`
}

func (h *Handler) mountCompatibility() {
	operation(h, h.creating("shorten", "/url-shortener", "Shorten a URL, as POST /v1/urls does", compatibilityTag), h.shorten)
	operation(h, h.creating("short", "/short", "Shorten a URL, as POST /v1/urls does", compatibilityTag), h.shorten)
	operation(h, huma.Operation{
		OperationID: "extract", Method: http.MethodGet, Path: "/url-extractor", Tags: compatibilityTag, Security: noKey,
		Summary: "See where a short link leads, without counting a click",
		Errors:  []int{http.StatusForbidden, http.StatusNotFound, http.StatusGone, http.StatusTooManyRequests},
	}, h.extract)
}

func (h *Handler) shorten(c call, in *struct{ Body Shortening }) (*createdLink, error) {
	if in.Body.URL != "" && in.Body.LongURL != "" && in.Body.URL != in.Body.LongURL {
		return nil, fault.New(fault.Invalid, "url and long_url differ. Send one of them.").On(links.FieldLongURL)
	}
	return h.create(c, in.Body.input(cmp.Or(in.Body.URL, in.Body.LongURL)))
}

func (h *Handler) extract(c call, in *struct {
	ShortURL string `query:"short_url" required:"true" doc:"A short URL, or its code."`
},
) (*struct{ Body Extraction }, error) {
	domainID, path := h.Links.PathIn(in.ShortURL)
	longURL, err := h.Redirects.Extract(c, page.Address(c.echo), domainID, path)
	return &struct{ Body Extraction }{Extraction{LongURL: longURL}}, err
}
