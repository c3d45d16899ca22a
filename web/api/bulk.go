package api

import (
	"encoding/json"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/links"
	"terse/internal/fault"
	"terse/web/page"
)

// NewLinks is the body that makes many links.
type NewLinks struct {
	Items []bulkItem `json:"items" nullable:"false" minItems:"1" maxItems:"200"`
}

// bulkItem is a NewLink that has not been read yet, so that one of the wrong shape is refused alone.
type bulkItem struct{ json.RawMessage }

func (bulkItem) Schema(registry huma.Registry) *huma.Schema {
	return registry.Schema(reflect.TypeFor[NewLink](), true, "")
}

// BulkResult is what POST /v1/urls would have answered to one item.
type BulkResult struct {
	Status  int              `json:"status" example:"201" doc:"201 for a new link, 200 for a repeat, or the problem's."`
	Link    *Link            `json:"link,omitempty"`
	Problem *huma.ErrorModel `json:"problem,omitempty"`
}

// BulkResults has a result for each item, in their order.
type BulkResults struct {
	Items []BulkResult `json:"items" nullable:"false"`
}

func (h *Handler) mountBulk() {
	operation(h, huma.Operation{
		OperationID: "createLinks", Method: http.MethodPost, Path: "/v1/urls/bulk", Summary: "Shorten many URLs", Tags: linksTag,
		Description: "An item that is refused does not stop the others. Each destination counts against the rate limit, " +
			"those of rules, splits and fallbacks too, and a batch that does not fit it is refused whole.",
		Errors: []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests,
			http.StatusServiceUnavailable}, SkipValidateBody: true,
	}, h.createMany)
}

func (h *Handler) createMany(c call, in *struct{ Body NewLinks }) (*struct{ Body BulkResults }, error) {
	items := in.Body.Items
	if len(items) == 0 || len(items) > links.MaxBatch {
		return nil, fault.New(fault.Invalid, "Send 1 to %d links as the array \"items\". This request has %d.",
			links.MaxBatch, len(items)).On("items")
	}
	// An item that cannot be read stays an empty input, so that it too counts against the rate limit.
	inputs, problems := make([]links.Input, len(items)), make([]*huma.ErrorModel, len(items))
	for i, item := range items {
		var link NewLink
		if link, problems[i] = h.readItem(item); problems[i] == nil {
			inputs[i] = link.input(link.LongURL)
		}
	}
	made, err := h.Links.CreateMany(c, c.actor, inputs)
	if err != nil {
		return nil, err
	}
	results := make([]BulkResult, len(items))
	for i, problem := range problems {
		if problem != nil {
			results[i] = BulkResult{Status: problem.Status, Problem: problem}
		} else {
			results[i] = h.bulkResult(made[i])
		}
	}
	return &struct{ Body BulkResults }{BulkResults{Items: results}}, nil
}

func (h *Handler) readItem(item bulkItem) (link NewLink, problem *huma.ErrorModel) {
	registry, faults := h.api.OpenAPI().Components.Schemas, &huma.ValidateResult{}
	var fields any
	err := json.Unmarshal(item.RawMessage, &fields)
	huma.Validate(registry, item.Schema(registry), huma.NewPathBuffer([]byte("item"), len("item")), huma.ModeWriteToServer, fields, faults)
	if err == nil && len(faults.Errors) == 0 {
		if err = json.Unmarshal(item.RawMessage, &link); err == nil {
			return link, nil
		}
	}
	refusal := &huma.ErrorModel{Status: http.StatusUnprocessableEntity, Detail: "a number is out of range, or is not whole"}
	for _, cause := range faults.Errors {
		refusal.Add(cause)
	}
	return link, h.reword(refusal)
}

func (h *Handler) bulkResult(result links.Result) BulkResult {
	if refusal, refused := fault.As(result.Refusal); refused {
		problem := h.problem(page.FailureOf(refusal))
		return BulkResult{Status: problem.Status, Problem: problem}
	}
	if result.Created {
		return BulkResult{Status: http.StatusCreated, Link: new(linkOf(result.Link))}
	}
	return BulkResult{Status: http.StatusOK, Link: new(linkOf(result.Link))}
}
