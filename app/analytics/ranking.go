package analytics

import (
	"cmp"
	"slices"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/links/linkquery"
	"terse/models"
)

// The rows that keep a breakdown adding up to its report's total.
const (
	// Earlier is the clicks older than the tier keeps detail for.
	Earlier = "Earlier"
	// Other is the clicks of the names that are not listed.
	Other = clicks.Other
)

const (
	listedRows  = 100
	namesAtOnce = 200
)

// Row is one line of a breakdown. In the breakdown by link, Name is the link's code.
type Row struct {
	Name   string
	Clicks int64
	LinkID int64
}

// Remainder reports whether the row stands for many names, so that it cannot be filtered by.
func (r Row) Remainder() bool { return r.LinkID == 0 && (r.Name == Earlier || r.Name == Other) }

func (r *Report) rank(view *gorm.DB, detail clicks.Detail, allRows bool) error {
	var detailed int64
	for _, count := range detail.Links {
		detailed += count
	}
	for dimension, counts := range detail.Breakdowns {
		rows, unnamed := make([]Row, 0, len(counts)+1), Row{Name: clicks.DefaultProfile[dimension], Clicks: detailed}
		for name, count := range counts {
			rows, unnamed.Clicks = append(rows, Row{Name: name, Clicks: count}), unnamed.Clicks-count
		}
		if unnamed.Name != "" {
			rows = append(rows, unnamed)
		}
		r.Breakdowns[dimension] = ranked(rows, r.Clicks, allRows)
	}
	rows := make([]Row, 0, len(detail.Links))
	for id, count := range detail.Links {
		rows = append(rows, Row{LinkID: id, Clicks: count})
	}
	r.Links = ranked(rows, r.Clicks, allRows)

	ids := make([]int64, len(r.Links))
	for i, row := range r.Links {
		ids[i] = row.LinkID
	}
	codes, err := codesOf(view, ids)
	for i := range r.Links {
		r.Links[i].Name = cmp.Or(codes[r.Links[i].LinkID], r.Links[i].Name)
	}
	return err
}

func ranked(rows []Row, total int64, allRows bool) []Row {
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), cmp.Compare(a.Name, b.Name), cmp.Compare(a.LinkID, b.LinkID))
	})
	listed, other, earlier := rows[:0], Row{Name: Other}, Row{Name: Earlier, Clicks: total}
	for _, row := range rows {
		earlier.Clicks -= row.Clicks
		if row.Name == Other || (len(listed) == listedRows && !allRows) {
			other.Clicks += row.Clicks
		} else {
			listed = append(listed, row)
		}
	}
	return slices.DeleteFunc(append(listed, other, earlier), func(row Row) bool { return row.Clicks == 0 })
}

func codesOf(view *gorm.DB, linkIDs []int64) (map[int64]string, error) {
	codes := make(map[int64]string, len(linkIDs))
	for ids := range slices.Chunk(linkIDs, namesAtOnce) {
		var links []models.Link
		if err := linkquery.ByIDs(view, ids).Select("id", "code").Find(&links).Error; err != nil {
			return nil, err
		}
		for _, link := range links {
			codes[link.ID] = link.Code
		}
	}
	return codes, nil
}
