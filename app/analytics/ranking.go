package analytics

import (
	"cmp"
	"maps"
	"slices"

	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/app/slugs"
)

// The rows that keep a breakdown adding up to its report's total.
const (
	// Earlier is the clicks older than the tier keeps detail for, and the conversions of such clicks.
	Earlier = clicks.Earlier
	// Other is the clicks of the names that are not listed.
	Other = clicks.Other
)

const listedRows = 100

// Row is one line of a breakdown. In the breakdown by link, Name is the link's code.
type Row struct {
	Name   string
	Clicks int64
	Sales
	Link      Link
	remainder bool
}

// Remainder reports whether the row stands for many names, so that it cannot be filtered by.
func (r Row) Remainder() bool { return r.remainder }

func (r *Row) add(other Row) {
	r.Clicks += other.Clicks
	r.Sales.add(other.Sales)
}

// ranking orders and cuts the breakdowns of one report.
type ranking struct {
	allRows bool
	// earlier is the clicks that have no detail.
	earlier int64
}

func (r *Report) rank(links catalogue, detail *clicks.Detail, sold *ledger, allRows bool) (err error) {
	var detailed int64
	for _, count := range detail.Links {
		detailed += count
	}
	ranks := ranking{allRows: allRows, earlier: r.Clicks - detailed}
	for dimension, counts := range detail.Breakdowns {
		unnamed := detailed
		for _, count := range counts {
			unnamed -= count
		}
		if name := clicks.DefaultProfile[dimension]; name != "" {
			counts[name] += unnamed
		}
		r.Breakdowns[dimension] = ranks.of(rowsOf(counts, sold.breakdowns[dimension], func(name string) Row {
			return Row{Name: name, remainder: name == Other || name == Earlier}
		}))
	}
	r.Events = ranking{allRows: allRows}.of(rowsOf(nil, sold.events, func(name string) Row { return Row{Name: name} }))

	byLink := rowsOf(detail.Links, sold.links, func(id int64) Row { return Row{Link: Link{ID: id}} })
	grouped, err := group(links, byLink)
	if err != nil {
		return err
	}
	for facet, rows := range grouped {
		r.Facets[facet] = ranks.of(rows)
	}
	r.Links = ranks.of(byLink)
	return nameLinks(links, r.Links)
}

func rowsOf[Key comparable](counts map[Key]int64, sold salesBy[Key], rowFor func(Key) Row) []Row {
	rows := make([]Row, 0, len(counts)+len(sold))
	add := func(key Key) {
		row := rowFor(key)
		row.Clicks, row.Sales = counts[key], sold[key]
		rows = append(rows, row)
	}
	for key := range counts {
		add(key)
	}
	for key := range sold {
		if _, clicked := counts[key]; !clicked {
			add(key)
		}
	}
	return rows
}

// group adds links' rows up by each facet. Names that differ only by case share a row, under the spelling of the oldest link.
func group(links catalogue, byLink []Row) (grouped [Facets][]Row, err error) {
	slices.SortFunc(byLink, func(a, b Row) int { return cmp.Compare(a.Link.ID, b.Link.ID) })
	type named struct {
		Row
		oldest int64
	}
	var groups [Facets]map[string]*named
	for facet := range groups {
		groups[facet] = map[string]*named{}
	}
	for rows := range slices.Chunk(byLink, linksAtOnce) {
		ids := idsOf(rows)
		add := func(facet Facet, id int64, name string) {
			folded := slugs.Fold(name)
			if groups[facet][folded] == nil {
				groups[facet][folded] = &named{oldest: id}
			}
			into := groups[facet][folded]
			if id <= into.oldest {
				into.Name, into.oldest = name, id
			}
			place, _ := slices.BinarySearch(ids, id)
			into.add(rows[place])
		}
		err := links.eachName(linkquery.Among(links.view, ids), func(id int64, names *[Facets]string) {
			for facet := Domain; facet < Facets; facet++ {
				add(facet, id, names[facet])
			}
		})
		if err != nil {
			return grouped, err
		}
		if err := links.eachTag(ids, func(id int64, name string) { add(Tag, id, name) }); err != nil {
			return grouped, err
		}
	}
	for facet := range groups {
		for found := range maps.Values(groups[facet]) {
			grouped[facet] = append(grouped[facet], found.Row)
		}
	}
	return grouped, nil
}

func (r ranking) of(rows []Row) []Row {
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), cmp.Compare(b.Conversions, a.Conversions),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Link.ID, b.Link.ID))
	})
	listed, other, earlier := rows[:0], Row{Name: Other, remainder: true}, Row{Name: Earlier, Clicks: r.earlier, remainder: true}
	for _, row := range rows {
		switch {
		case row.remainder && row.Name == Earlier:
			earlier.add(row)
		case row.remainder || (len(listed) == listedRows && !r.allRows):
			other.add(row)
		default:
			listed = append(listed, row)
		}
	}
	return slices.DeleteFunc(append(listed, other, earlier), func(row Row) bool { return row.Clicks == 0 && row.Conversions == 0 })
}

func nameLinks(links catalogue, rows []Row) error {
	described, err := links.describe(idsOf(rows))
	for i := range rows {
		if link, found := described[rows[i].Link.ID]; found {
			rows[i].Name, rows[i].Link = link.Code, link
		}
	}
	return err
}

func idsOf(rows []Row) []int64 {
	ids := make([]int64, len(rows))
	for i := range rows {
		ids[i] = rows[i].Link.ID
	}
	return ids
}
