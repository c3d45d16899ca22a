package shlink

import (
	"cmp"
	"maps"
	"slices"

	"terse/app/links"
	"terse/app/shlink"
	"terse/internal/nullable"
)

const (
	usualPageSize = 10
	// byVisits is sorted here, since the database has no count of a link's bots.
	byVisits = "visits"
)

var columns = map[string]links.Column{
	"dateCreated": links.MadeAt, "shortCode": links.Code, "longUrl": links.Destination, "title": links.Title,
	"nonBotVisits": links.Clicks, byVisits: links.Clicks,
}

func (h *Handler) listLinks(c *call) error {
	query, w := h.readFilters(c), c.query.window(usualPageSize)
	field, descending := c.query.order(slices.Sorted(maps.Keys(columns))...)
	if err := c.query.refusal(); err != nil {
		return err
	}
	total, err := h.Links.Count(c, c.actor, query)
	if err != nil {
		return err
	}
	ids, err := h.rank(c, query, field, descending || field == "", w)
	if err != nil {
		return err
	}
	return streamPage(h, c, "shortUrls", w, func(emit func(int64, []shlink.ShortURL) error) error {
		for ids := range slices.Chunk(ids, links.MaxPageSize) {
			found, err := h.Links.GetMany(c, c.actor, ids)
			if err != nil {
				return err
			}
			part, err := h.present(c, found...)
			if err == nil {
				err = emit(total, part)
			}
			if err != nil {
				return err
			}
		}
		return emit(total, nil)
	})
}

func (h *Handler) readFilters(c *call) links.Query {
	in := c.query
	tagSet := func(name string) links.TagSet {
		return links.TagSet{Names: nullable.Value(in.texts(name)), All: in.choice(name+"Mode", "any", "all") == "all"}
	}
	query := links.Query{
		Search: nullable.Value(in.text("searchTerm")), Tagged: tagSet("tags"), NotTagged: tagSet("excludeTags"),
		WithoutUsedUp: nullable.Value(in.flag("excludeMaxVisitsReached")), WithoutEnded: nullable.Value(in.flag("excludePastValidUntil")),
	}
	query.MadeFrom, query.MadeUntil = in.period()
	if domain := nullable.Value(in.text("domain")); domain != "" {
		query.Domain = h.host(c, domain)
	}
	if nullable.Value(in.text("apiKeyName")) != "" {
		in.refuse("apiKeyName", "cannot be applied, since Terse does not record which key made a link.")
	}
	return query
}

func (h *Handler) rank(c *call, query links.Query, field string, descending bool, w window) ([]int64, error) {
	ranking := links.Ranking{By: columns[field], Descending: descending, Offset: int(w.offset()), Limit: int(w.size)}
	if field != byVisits {
		return h.Links.Rank(c, c.actor, query, ranking)
	}
	ranking.Offset, ranking.Limit = 0, allItems
	ids, err := h.Links.Rank(c, c.actor, query, ranking)
	if err != nil {
		return nil, err
	}
	visits, err := h.Analytics.LinkVisits(c, ids)
	sortBy(ids, descending, func(id int64) int64 { return visits[id].Total() })
	return cut(ids, w), err
}

// sortBy keeps the order of equal items.
func sortBy[T any](items []T, descending bool, value func(T) int64) {
	slices.SortStableFunc(items, func(a, b T) int {
		if descending {
			a, b = b, a
		}
		return cmp.Compare(value(a), value(b))
	})
}
