package api

import (
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/links"
	"terse/internal/fault"
)

// Selection is some of the workspace's links.
type Selection struct {
	IDs      []int64   `json:"ids,omitempty" minItems:"1" maxItems:"200" nullable:"false" doc:"Another workspace's link, or only deleted ones, get 404."`
	Matching *Matching `json:"matching,omitempty" doc:"In place of ids, the links that GET /v1/urls lists with these filters: 10,000 at most."`
}

// Matching is the filters of GET /v1/urls. It needs at least one, and none may be blank.
type Matching struct {
	Search   optional[string] `json:"q,omitempty"`
	Tag      optional[string] `json:"tag,omitempty"`
	Domain   optional[string] `json:"domain,omitempty"`
	Status   optional[string] `json:"status,omitempty"`
	Archived *bool            `json:"archived,omitempty"`
}

// query refuses what a script with an unset variable would send, which would match every link.
func (m *Matching) query() (links.Query, error) {
	blank := *m == Matching{}
	for _, filter := range []optional[string]{m.Search, m.Tag, m.Domain, m.Status} {
		blank = blank || (filter.Value != nil && strings.TrimSpace(*filter.Value) == "")
	}
	if blank {
		return links.Query{}, fault.New(fault.Invalid, "matching needs a filter, and none of its filters may be blank.").On("matching")
	}
	query := (&LinkFilter{Search: m.Search.orZero(), Tag: m.Tag.orZero(), Domain: m.Domain.orZero(), Status: m.Status.orZero()}).query()
	query.Archived = m.Archived
	return query, nil
}

func (h *Handler) selected(c call, selection *Selection) (links.Selection, error) {
	switch {
	case (selection.Matching == nil) == (selection.IDs == nil):
		return links.Selection{}, fault.New(fault.Invalid, "Send either ids or matching.").On("ids")
	case selection.Matching != nil:
		query, err := selection.Matching.query()
		if err != nil {
			return links.Selection{}, err
		}
		return h.Links.SelectMatching(c, c.actor, query)
	}
	return h.Links.Select(c, c.actor, selection.IDs)
}

// Tagging changes some tags of each selected link, and keeps its others.
type Tagging struct {
	Selection
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// SelectionResult says what became of each link. A refusal of one does not stop the others.
type SelectionResult struct {
	Done      []int64       `json:"done" nullable:"false" doc:"The links that are now as asked."`
	Unchanged []int64       `json:"unchanged,omitempty" doc:"Those of done that were so already."`
	Stopped   []StoppedLink `json:"stopped,omitempty" doc:"Those of done that were renewed, and still send nobody to their destination."`
	Refused   []RefusedLink `json:"refused" nullable:"false"`
}

// StoppedLink is a link that a later end did not bring back.
type StoppedLink struct {
	ID     int64        `json:"id"`
	Status links.Status `json:"status" example:"used_up"`
}

// RefusedLink is a link that was left as it was.
type RefusedLink struct {
	ID     int64      `json:"id"`
	Kind   fault.Kind `json:"kind" example:"quota-exceeded" doc:"The word that ends a problem's type."`
	Reason string     `json:"reason"`
}

type selectionAnswer struct{ Body SelectionResult }

func (h *Handler) mountSelection() {
	describe := func(verb, summary string) huma.Operation {
		return huma.Operation{
			OperationID: verb + "Links", Method: http.MethodPost, Path: "/v1/selection/" + verb, Summary: summary, Tags: linksTag,
		}
	}
	operation(h, describe("tag", "Add and remove tags on many links"), h.tagSelection)
	operation(h, describe("renew", "Renew many links"), h.renewSelection)
	operation(h, describe("archive", "Archive many links"), h.archiveSelection(true))
	operation(h, describe("restore", "Bring many links back from the archive"), h.archiveSelection(false))
	operation(h, describe("delete", "Delete many links"), h.deleteSelection)
}

func (h *Handler) tagSelection(c call, in *struct{ Body Tagging }) (*selectionAnswer, error) {
	chosen, err := h.selected(c, &in.Body.Selection)
	if err != nil {
		return nil, err
	}
	outcome, err := h.Links.TagAll(c, c.actor, chosen, in.Body.Add, in.Body.Remove)
	return answerOutcome(outcome), err
}

func (h *Handler) renewSelection(c call, in *struct{ Body Selection }) (*selectionAnswer, error) {
	chosen, err := h.selected(c, &in.Body)
	if err != nil {
		return nil, err
	}
	outcome, err := h.Links.RenewAll(c, c.actor, chosen)
	answer := answerOutcome(outcome)
	for _, link := range outcome.Done {
		if link.Status.Stopped() {
			answer.Body.Stopped = append(answer.Body.Stopped, StoppedLink{ID: link.ID, Status: link.Status})
		}
	}
	return answer, err
}

func (h *Handler) archiveSelection(archived bool) func(call, *struct{ Body Selection }) (*selectionAnswer, error) {
	return func(c call, in *struct{ Body Selection }) (*selectionAnswer, error) {
		chosen, err := h.selected(c, &in.Body)
		if err != nil {
			return nil, err
		}
		outcome, err := h.Links.ArchiveAll(c, c.actor, chosen, archived)
		return answerOutcome(outcome), err
	}
}

func (h *Handler) deleteSelection(c call, in *struct{ Body Selection }) (*selectionAnswer, error) {
	chosen, err := h.selected(c, &in.Body)
	if err != nil {
		return nil, err
	}
	outcome, err := h.Links.DeleteAll(c, c.actor, chosen)
	return answerOutcome(outcome), err
}

func answerOutcome(outcome links.Outcome) *selectionAnswer {
	result := SelectionResult{Done: []int64{}, Unchanged: outcome.Unchanged, Refused: []RefusedLink{}}
	for _, link := range outcome.Done {
		result.Done = append(result.Done, link.ID)
	}
	for _, refusal := range outcome.Refused {
		result.Refused = append(result.Refused, RefusedLink{ID: refusal.Link.ID, Kind: refusal.Cause.Kind, Reason: refusal.Cause.Message})
	}
	for _, id := range outcome.Gone {
		result.Refused = append(result.Refused, RefusedLink{ID: id, Kind: fault.NotFound, Reason: "There is no such link."})
	}
	return &selectionAnswer{Body: result}
}
