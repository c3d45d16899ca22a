package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/internal/nullable"
	"terse/web/page"
)

// LinkNames is what leads to a link beside its code.
type LinkNames struct {
	First       string          `json:"first" doc:"No rename drops it. It may be the current name."`
	Earlier     []string        `json:"earlier" nullable:"false" doc:"The other names that still work, latest first."`
	DroppedNext *string         `json:"dropped_next" doc:"The name that stops working when the link gets a new one, or null while there is room."`
	Elsewhere   []FormerAddress `json:"elsewhere,omitempty" doc:"The names that still work on the domains which it has moved from, latest first."`
}

// FormerAddress is a name on another domain than its link's.
type FormerAddress struct {
	Name     string  `json:"name"`
	Domain   *string `json:"domain" doc:"The custom domain, or null for the service's own."`
	ShortURL string  `json:"short_url"`
}

func (h *Handler) mountNames() {
	operation(h, huma.Operation{
		OperationID: "getLinkNames", Method: http.MethodGet, Path: "/v1/urls/{code}/names", Tags: linksTag,
		Summary: "See a link's earlier names, and which one a rename would drop",
	}, h.names)
	operation(h, huma.Operation{
		OperationID: "removeLinkName", Method: http.MethodDelete, Path: "/v1/urls/{code}/names/{name}", Tags: linksTag,
		Summary: "Remove an earlier name",
		Description: "It answers 410 until the workspace gives it to a link again. " +
			"It is on the domain by which the link is named here, which may be one that the link has moved from.",
	}, h.removeName)
}

func (h *Handler) names(c call, in *LinkName) (*struct{ Body LinkNames }, error) {
	link, err := h.find(c, in)
	if err != nil {
		return nil, err
	}
	names, err := h.Links.NamesOf(c, link)
	body := LinkNames{First: names.First.Name, Earlier: []string{}}
	if names.DroppedNext != nil {
		body.DroppedNext = &names.DroppedNext.Name
	}
	for _, earlier := range names.Earlier {
		if earlier.DomainID == link.DomainID {
			body.Earlier = append(body.Earlier, earlier.Name)
		} else {
			body.Elsewhere = append(body.Elsewhere, FormerAddress{Name: earlier.Name, Domain: nullable.Of(earlier.Host), ShortURL: earlier.ShortURL})
		}
	}
	return &struct{ Body LinkNames }{body}, err
}

func (h *Handler) removeName(c call, in *struct {
	LinkName
	Name string `path:"name"`
},
) (*struct{}, error) {
	link, err := h.find(c, &in.LinkName)
	if err != nil {
		return nil, err
	}
	return nil, h.Links.RemoveName(c, c.actor, link, in.Domain, page.Param(c.echo, in.Name))
}
