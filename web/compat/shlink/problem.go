package shlink

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/web/page"
)

const problemTypes = "https://shlink.io/api/error/"

// problem is an error as Shlink gives it. Clients go by its type, and by the members that name what was asked for.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	Status int    `json:"status"`

	InvalidElements []string `json:"invalidElements,omitzero"`
	ExpectedHeaders []string `json:"expectedHeaders,omitempty"`
	ShortCode       string   `json:"shortCode,omitempty"`
	CustomSlug      string   `json:"customSlug,omitempty"`
	Domain          string   `json:"domain,omitempty"`
	Authority       string   `json:"authority,omitempty"`
	Tag             string   `json:"tag,omitempty"`
	OldName         string   `json:"oldName,omitempty"`
	NewName         string   `json:"newName,omitempty"`
}

func (p *problem) Error() string { return p.Detail }

func newProblem(status int, word, title, detail string) *problem {
	return &problem{Type: problemTypes + word, Title: title, Detail: detail, Status: status}
}

var (
	errNoRoute   = newProblem(http.StatusNotFound, "not-found", "Not found", "Shlink’s API has no such route.")
	errNoMercure = newProblem(http.StatusNotImplemented, "mercure-not-configured", "No Mercure hub", "Terse sends no updates through Mercure.")
)

func invalid(detail string, elements ...string) *problem {
	refusal := newProblem(http.StatusBadRequest, "invalid-data", "Invalid data", detail)
	refusal.InvalidElements = append([]string{}, elements...)
	return refusal
}

// elements are Shlink's names for the inputs that faults blame.
var elements = map[string]string{
	links.FieldLongURL: "longUrl", links.FieldAlias: "customSlug", links.FieldStartsAt: "validSince", links.FieldExpiry: "validUntil",
	links.FieldMaxClicks: "maxVisits", links.FieldDomain: "domain", links.FieldTitle: "title", links.FieldTags: "tags",
	links.FieldRules: "redirectRules", links.FieldName: "newName", "q": "searchTerm", "tag": "tags",
	"root_url": "baseUrlRedirect", "not_found_url": "invalidShortUrlRedirect",
}

// WriteError answers any error of a route, or of its guards.
func (h *Handler) WriteError(c echo.Context, err error) error {
	refusal := h.problemOf(c, err)
	if strings.HasSuffix(c.Path(), shortenPath) && wantsText(c) {
		return c.String(refusal.Status, refusal.Type)
	}
	c.Response().Header().Set(echo.HeaderContentType, "application/problem+json")
	return c.JSON(refusal.Status, refusal)
}

// problemOf gives Terse's own type to what Shlink never refuses, such as a quota.
func (h *Handler) problemOf(c echo.Context, err error) *problem {
	if worded, ok := errors.AsType[*problem](err); ok {
		return worded
	}
	switch failure := page.Explain(c, err, h.Log); {
	case errors.Is(err, page.ErrNoKey):
		refusal := newProblem(failure.Status, "missing-authentication", "No API key", failure.Message)
		refusal.ExpectedHeaders = []string{page.KeyHeader}
		return refusal
	case failure.Kind == fault.Unauthorized:
		return newProblem(failure.Status, "invalid-api-key", "Invalid API key", failure.Message)
	case failure.Status == http.StatusUnprocessableEntity && failure.Field == "":
		return invalid(failure.Detail())
	case failure.Status == http.StatusUnprocessableEntity:
		return invalid(failure.Detail(), cmp.Or(elements[failure.Field], failure.Field))
	default:
		return &problem{Type: failure.Type(h.BaseURL), Title: http.StatusText(failure.Status), Detail: failure.Detail(), Status: failure.Status}
	}
}
