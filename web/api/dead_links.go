package api

import (
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/linkcheck"
	"terse/internal/paging"
)

// Health is what the checks of a link's destination have found.
type Health struct {
	URL          string          `json:"url"`
	State        linkcheck.State `json:"state" enum:"unchecked,alive,failing,dead" doc:"Always unchecked on a site that does not fetch pages."`
	Outcome      string          `json:"outcome" example:"404 Not Found" doc:"How the last check ended."`
	CheckedAt    *time.Time      `json:"checked_at"`
	FailingSince *time.Time      `json:"failing_since"`
}

// LinkHealth is the Health of a link's own destination, with that of its others.
type LinkHealth struct {
	Health
	Others []Health `json:"others" nullable:"false" doc:"For the addresses of its rules, split and fallbacks."`
}

func linkHealthOf(health linkcheck.LinkHealth) LinkHealth {
	given := LinkHealth{Health: healthOf(health.Health), Others: []Health{}}
	for _, other := range health.Others {
		given.Others = append(given.Others, healthOf(other))
	}
	return given
}

// DeadLink is a link with a destination that stays dead.
type DeadLink struct {
	Link   Link   `json:"link"`
	Health Health `json:"health" doc:"That of its first dead destination."`
}

func healthOf(health linkcheck.Health) Health {
	return Health{
		URL: health.URL, State: health.State, Outcome: health.Outcome,
		CheckedAt: optionalUTC(health.CheckedAt), FailingSince: optionalUTC(health.FailingSince),
	}
}

func (h *Handler) mountDeadLinks() {
	operation(h, huma.Operation{
		OperationID: "getLinkHealth", Method: http.MethodGet, Path: "/v1/urls/{code}/health",
		Summary: "See whether a link's destinations answer", Tags: linksTag,
	}, h.health)
	operation(h, huma.Operation{
		OperationID: "listDeadLinks", Method: http.MethodGet, Path: "/v1/dead-links",
		Summary: "List the links that have a dead destination", Tags: linksTag,
	}, h.listDead)
}

func (h *Handler) health(c call, in *LinkName) (*struct{ Body LinkHealth }, error) {
	link, err := h.find(c, in)
	if err != nil {
		return nil, err
	}
	health, err := h.LinkCheck.Health(c, link)
	return &struct{ Body LinkHealth }{linkHealthOf(health)}, err
}

func (h *Handler) listDead(c call, in *PageWindow) (*struct{ Body PageOf[DeadLink] }, error) {
	found, err := h.LinkCheck.ListDead(c, c.actor, paging.Window(*in))
	return pageBody(found, func(dead linkcheck.DeadLink) DeadLink {
		return DeadLink{Link: linkOf(dead.Link), Health: healthOf(dead.Health.Dead()[0])}
	}), err
}
