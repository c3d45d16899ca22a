package api

import (
	"net/http"

	"terse/app/links"
	"terse/internal/nullable"
	"terse/web/page"
)

// Tag is a label that some of the workspace's links have.
type Tag struct {
	Name  string  `json:"name" example:"spring"`
	Color *string `json:"color" example:"green"`
	Links int64   `json:"links" doc:"How many links have it, archived ones too."`
}

// TagList is all of a workspace's tags.
type TagList struct {
	Items []Tag `json:"items" nullable:"false"`
}

// TagPatch is the body that changes a tag. An absent field keeps its value.
type TagPatch struct {
	Name  optional[string] `json:"name,omitempty" doc:"If another tag has this name, the two are merged into that one."`
	Color optional[string] `json:"color,omitempty" doc:"One such as #1a2b3c, or red, orange, yellow, green, teal, blue, purple, pink, brown or gray. null clears it."`
}

// TagName is the part of a request that says which tag is meant.
type TagName struct {
	Name string `path:"name" doc:"In any case."`
}

func tagOf(tag links.Tag) Tag {
	return Tag{Name: tag.Name, Color: nullable.Of(tag.Color), Links: tag.Links}
}

func (h *Handler) mountTags() {
	route := routesUnder("/v1/tags", linksTag)
	operation(h, route("listTags", http.MethodGet, "", "List tags"), h.listTags)
	operation(h, route("updateTag", http.MethodPatch, "/{name}", "Rename, merge or colour a tag"), h.updateTag)
	operation(h, route("deleteTag", http.MethodDelete, "/{name}", "Take a tag from all of its links"),
		func(c call, in *TagName) (*struct{}, error) {
			return nil, h.Links.DeleteTag(c, c.actor, page.Param(c.echo, in.Name))
		})
}

func (h *Handler) listTags(c call, _ *struct{}) (*struct{ Body TagList }, error) {
	found, err := h.Links.CountTags(c, c.actor)
	list := TagList{Items: make([]Tag, len(found))}
	for i, tag := range found {
		list.Items[i] = tagOf(tag)
	}
	return &struct{ Body TagList }{list}, err
}

func (h *Handler) updateTag(c call, in *struct {
	TagName
	Body TagPatch
},
) (*struct{ Body Tag }, error) {
	patch := links.TagPatch{Name: in.Body.Name.Value, Color: in.Body.Color.Value}
	tag, err := h.Links.UpdateTag(c, c.actor, page.Param(c.echo, in.Name), patch)
	return &struct{ Body Tag }{tagOf(tag)}, err
}
