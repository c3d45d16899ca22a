package api

import (
	"cmp"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	"terse/web/page"
)

// WriteProblem answers with an RFC 9457 problem.
func (h *Handler) WriteProblem(c echo.Context, failure page.Failure) error {
	if failure.Status == http.StatusUnauthorized {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	c.Response().Header().Set(echo.HeaderContentType, "application/problem+json")
	return c.JSON(failure.Status, h.problem(failure))
}

func (h *Handler) problem(failure page.Failure) *huma.ErrorModel {
	problem := &huma.ErrorModel{
		Type: failure.Type(h.BaseURL), Title: http.StatusText(failure.Status), Status: failure.Status, Detail: failure.Detail(),
	}
	if failure.Field != "" {
		problem.Errors = []*huma.ErrorDetail{{Location: failure.Field, Message: failure.Message}}
	}
	return problem
}

func (h *Handler) nameProblem(_ huma.Context, _ string, body any) (any, error) {
	refusal, ok := body.(*huma.ErrorModel)
	if !ok || refusal.Type != "" {
		return body, nil
	}
	return h.reword(refusal), nil
}

// reword words huma's own refusals like ours, and leaves out the input that it would echo.
func (h *Handler) reword(refusal *huma.ErrorModel) *huma.ErrorModel {
	var causes []string
	for _, cause := range refusal.Errors {
		_, cause.Location, _ = strings.Cut(cause.Location, ".")
		cause.Value = nil
		causes = append(causes, strings.TrimPrefix(cause.Location+": "+cause.Message, ": "))
	}
	failure := page.Failure{
		Status: refusal.Status, Message: "The request is not valid: " + cmp.Or(strings.Join(causes, "; "), refusal.Detail) + ".",
	}
	switch refusal.Status {
	case http.StatusUnprocessableEntity:
		failure.Kind = fault.Invalid
	case http.StatusUnsupportedMediaType:
		failure.Message = "Send the body as JSON, with the header \"Content-Type: application/json\"."
	}
	problem := h.problem(failure)
	problem.Errors = refusal.Errors
	return problem
}

// describeOtherProblems does for every operation what huma does only for one that lists no answers of its own.
func describeOtherProblems(api *huma.OpenAPI, op *huma.Operation) {
	problem := api.Components.Schemas.Schema(reflect.TypeFor[huma.ErrorModel](), true, "")
	op.Responses["default"] = &huma.Response{
		Description: "Error", Content: map[string]*huma.MediaType{"application/problem+json": {Schema: problem}},
	}
}
