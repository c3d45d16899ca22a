package shlink

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terse/app/links"
	"terse/app/shlink"
	"terse/internal/fault"
	"terse/internal/nullable"
)

type tagInfo struct {
	Tag            string               `json:"tag"`
	ShortURLsCount int64                `json:"shortUrlsCount"`
	VisitsSummary  shlink.VisitsSummary `json:"visitsSummary"`
}

var tagFigures = map[string]func(tagInfo) int64{
	"shortUrlsCount": func(info tagInfo) int64 { return info.ShortURLsCount },
	"visits":         func(info tagInfo) int64 { return info.VisitsSummary.Total },
	"nonBotVisits":   func(info tagInfo) int64 { return info.VisitsSummary.NonBots },
}

// matchingTags are in alphabetical order.
func (h *Handler) matchingTags(c *call) (tags []links.Tag, names []string, err error) {
	search := links.Searchable(nullable.Value(c.query.text("searchTerm")))
	if err := c.query.refusal(); err != nil {
		return nil, nil, err
	}
	tags, err = h.Links.CountTags(c, c.actor)
	tags = slices.DeleteFunc(tags, func(tag links.Tag) bool { return !strings.Contains(links.Searchable(tag.Name), search) })
	for _, tag := range tags {
		names = append(names, tag.Name)
	}
	return tags, names, err
}

func (h *Handler) listTags(c *call) error {
	w := c.query.window(allItems)
	_, descending := c.query.order("tag")
	_, names, err := h.matchingTags(c)
	if err != nil {
		return err
	}
	if descending {
		slices.Reverse(names)
	}
	return writePage(h, c, "tags", w, len(names), cut(names, w))
}

func (h *Handler) tagStats(c *call) error {
	w := c.query.window(allItems)
	field, descending := c.query.order("tag", "shortUrlsCount", "visits", "nonBotVisits")
	tags, names, err := h.matchingTags(c)
	if err != nil {
		return err
	}
	visits, err := h.Analytics.TagVisits(c, c.actor.WorkspaceID, names)
	if err != nil {
		return err
	}
	infos := make([]tagInfo, len(tags))
	for i, tag := range tags {
		infos[i] = tagInfo{Tag: tag.Name, ShortURLsCount: tag.Links, VisitsSummary: summaryOf(visits[i])}
	}
	if figure := tagFigures[field]; figure != nil {
		sortBy(infos, descending, figure)
	} else if descending {
		slices.Reverse(infos)
	}
	return writePage(h, c, "tags", w, len(infos), cut(infos, w))
}

func (h *Handler) renameTag(c *call) error {
	in, err := bodyInputs(c.echo)
	if err != nil {
		return err
	}
	oldName, newName := in.required("oldName"), in.required("newName")
	if err := in.refusal(); err != nil {
		return err
	}
	if _, err = h.Links.UpdateTag(c, c.actor, oldName, links.TagPatch{Name: &newName, NoMerge: true}); fault.Is(err, fault.Conflict) {
		conflict := newProblem(http.StatusConflict, "tag-conflict", "Tag conflict", err.Error())
		conflict.OldName, conflict.NewName = oldName, newName
		return conflict
	} else if err != nil {
		return tagProblem(err, oldName)
	}
	return c.echo.NoContent(http.StatusNoContent)
}

// deleteTags passes over the tags that are gone already.
func (h *Handler) deleteTags(c *call) error {
	names := nullable.Value(c.query.texts("tags"))
	if err := c.query.refusal(); err != nil {
		return err
	}
	for _, name := range names {
		if err := h.Links.DeleteTag(c, c.actor, name); err != nil && !fault.Is(err, fault.NotFound) {
			return tagProblem(err, name)
		}
	}
	return c.echo.NoContent(http.StatusNoContent)
}

func tagProblem(err error, name string) error {
	switch {
	case fault.Is(err, fault.Forbidden):
		return newProblem(http.StatusForbidden, "forbidden-tag-operation", "Forbidden tag operation", err.Error())
	case fault.Is(err, fault.NotFound):
		missing := newProblem(http.StatusNotFound, "tag-not-found", "Tag not found", fmt.Sprintf("There is no tag %.200q.", name))
		missing.Tag = name
		return missing
	}
	return err
}
