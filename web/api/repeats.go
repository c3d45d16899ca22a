package api

import (
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// alreadyThere describes the 200 of an operation that answers 201 the first time.
func alreadyThere[Body any](h *Handler, description string) map[string]*huma.Response {
	schema := h.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Body](), true, "")
	return map[string]*huma.Response{"200": {
		Description: description, Content: map[string]*huma.MediaType{"application/json": {Schema: schema}},
	}}
}

func statusOf(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}
