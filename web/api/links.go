package api

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/analytics"
	"terse/app/links"
	"terse/web/page"
)

var linksTag = []string{"Links"}

func (h *Handler) mountLinks() {
	operation(h, h.creating("createLink", "/v1/urls", "Shorten a URL", linksTag),
		func(c call, in *struct{ Body NewLink }) (*createdLink, error) {
			return h.create(c, in.Body.input(in.Body.LongURL))
		})
	operation(h, huma.Operation{
		OperationID: "listLinks", Method: http.MethodGet, Path: "/v1/urls", Summary: "List links", Tags: linksTag,
		Description: namesIgnored,
	}, h.list)
	operation(h, huma.Operation{
		OperationID: "getLink", Method: http.MethodGet, Path: "/v1/urls/{code}", Summary: "Get a link", Tags: linksTag,
	}, func(c call, in *LinkName) (*oneLink, error) { return answerWith(h.find(c, in)) })
	operation(h, huma.Operation{
		OperationID: "updateLink", Method: http.MethodPatch, Path: "/v1/urls/{code}", Summary: "Change a link", Tags: linksTag,
		Description: "An absent field keeps its value, and null clears it. After a rename, the first name and the last five keep working; " +
			"GET /v1/urls/{code}/names says beforehand which one would stop.",
	}, h.update)
	operation(h, huma.Operation{
		OperationID: "renewLink", Method: http.MethodPost, Path: "/v1/urls/{code}/renew", Summary: "Renew a link", Tags: linksTag,
		Description: "The link ends the tier's lifetime from now. One that has expired comes back, if the quota allows.",
	}, h.renew)
	operation(h, huma.Operation{
		OperationID: "deleteLink", Method: http.MethodDelete, Path: "/v1/urls/{code}",
		Summary: "Delete a link and its statistics", Tags: linksTag,
	}, h.delete)
	h.mountHistory()
	h.mountNames()
	h.mountPreview()
	h.mountSelection()
	h.mountTags()
	h.mountUTMTemplates()
}

// LinkName is the part of a request that says which link is meant.
type LinkName struct {
	Code   string `path:"code" doc:"The link's code or alias: what follows the host in its short URL."`
	Domain string `query:"domain" doc:"The link's custom domain, if it has one."`
}

type oneLink struct{ Body Link }

type createdLink struct {
	Status int
	Body   Link
}

// LinkPage is one page of a list.
type LinkPage struct {
	Items      []Link  `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Send it as cursor to get the next page. It is null on the last."`
}

func (h *Handler) creating(id, path, summary string, tags []string) huma.Operation {
	var security []map[string][]string
	if h.Anonymous != nil {
		security = keyOrNone
	}
	return huma.Operation{
		OperationID: id, Method: http.MethodPost, Path: path, Summary: summary, Tags: tags, DefaultStatus: http.StatusCreated, Security: security,
		Errors: []int{
			http.StatusUnauthorized, http.StatusForbidden, http.StatusConflict, http.StatusTooManyRequests, http.StatusServiceUnavailable,
		},
		Responses: alreadyThere[Link](h, "Only the URL was sent, and the workspace already has a live link made that way."),
	}
}

func (h *Handler) create(c call, input links.Input) (*createdLink, error) {
	link, created, err := h.createFor(c, input)
	if err != nil {
		return nil, err
	}
	return &createdLink{Status: statusOf(created), Body: linkOf(link)}, nil
}

func (h *Handler) createFor(c call, input links.Input) (link *links.Link, created bool, err error) {
	if c.actor.UserID == 0 {
		return h.Anonymous.Create(c, page.Caller(c.echo), input)
	}
	return h.Links.Create(c, c.actor, input)
}

// LinkFilter narrows the workspace's links.
type LinkFilter struct {
	Search   string `query:"q" doc:"Words of a name, destination, title, tag or note, in any order and with or without accents; or a short link, or a domain."`
	Tag      string `query:"tag"`
	Domain   string `query:"domain"`
	Status   string `query:"status" enum:"active,scheduled,expired,used_up,blocked,domain_lost"`
	Archived string `query:"archived" enum:"true,false" doc:"Without it, both kinds."`
}

const namesIgnored = "The header " + page.IgnoredHeader + " lists the query's names that are unknown, or repeated."

// nameIgnoredBesideFilter tells a caller who mistyped a filter why they got every link.
func (c call) nameIgnoredBesideFilter(own ...string) {
	page.NameIgnored(c.echo, analytics.Ignored(c.echo.QueryParams(), append(own, "q", "tag", "domain", "status", "archived")))
}

func (f *LinkFilter) query() links.Query {
	query := links.Query{Search: f.Search, Tag: f.Tag, Domain: f.Domain, Status: links.Status(f.Status), LostAsExpired: true}
	if f.Archived != "" {
		query.Archived = new(f.Archived == "true")
	}
	return query
}

func (h *Handler) list(c call, in *struct {
	LinkFilter
	Sort   string `query:"sort" enum:"newest,oldest,clicks,code" default:"newest"`
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
},
) (*struct{ Body LinkPage }, error) {
	c.nameIgnoredBesideFilter("sort", "limit", "cursor")
	query := in.query()
	query.Order, query.Limit, query.Cursor = links.Order(in.Sort), in.Limit, in.Cursor
	found, err := h.Links.List(c, c.actor, query)
	if err != nil {
		return nil, err
	}
	list := LinkPage{Items: make([]Link, len(found.Links))}
	for i, link := range found.Links {
		list.Items[i] = linkOf(link)
	}
	if found.NextCursor != "" {
		list.NextCursor = &found.NextCursor
	}
	return &struct{ Body LinkPage }{list}, nil
}

func (h *Handler) update(c call, in *struct {
	LinkName
	Body LinkPatch
},
) (*oneLink, error) {
	link, err := h.find(c, &in.LinkName)
	if err != nil {
		return nil, err
	}
	return answerWith(h.Links.Update(c, c.actor, link.ID, in.Body.patch(link)))
}

func (h *Handler) renew(c call, in *LinkName) (*oneLink, error) {
	link, err := h.find(c, in)
	if err != nil {
		return nil, err
	}
	return answerWith(h.Links.Renew(c, c.actor, link.ID))
}

func (h *Handler) delete(c call, in *LinkName) (*struct{}, error) {
	link, err := h.find(c, in)
	if err != nil {
		return nil, err
	}
	return nil, h.Links.Delete(c, c.actor, link.ID)
}

func (h *Handler) find(c call, name *LinkName) (*links.Link, error) {
	return h.Links.FindOn(c, c.actor, name.Domain, page.Param(c.echo, name.Code))
}

func answerWith(link *links.Link, err error) (*oneLink, error) {
	if err != nil {
		return nil, err
	}
	return &oneLink{Body: linkOf(link)}, nil
}
