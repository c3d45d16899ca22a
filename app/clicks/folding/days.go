package folding

import (
	"maps"
	"slices"

	"terse/app/clicks"
	"terse/models"
)

// The most names in each breakdown of a day, since visitors can send any referrer that they like.
// A workspace has room for more, so that one flooded link does not crowd out the others.
const (
	maxLinkNames      = 1000
	maxWorkspaceNames = 2000
)

// day is a models.ClickDay, decoded.
type day struct {
	series clicks.Series
	detail clicks.Detail
}

// growth is what a fold adds to a workspace's day.
type growth struct {
	series   clicks.Series
	links    map[int64]int64
	profiles []counted
	places   map[*clicks.Profile]int
	// rebuild is set once one of its links' days has been repaired.
	rebuild bool
}

type counted struct {
	profile *clicks.Profile
	clicks  int64
}

// summing adds one UTC day's visits to the sums.
type summing struct {
	tx         *models.Tx
	repairer   *Repairer
	number     int64
	visitors   register
	workspaces map[int64]int64
	grown      map[int64]*growth
	// These are used again for each link.
	figures day
	added   clicks.Series
}

// addToSums takes visits in order of link and time, and numbers their visitors. However many clicks a link has, it writes two rows.
func (f *Folder) addToSums(tx *models.Tx, number int64, visits []visit, workspaces map[int64]int64) (err error) {
	s := &summing{tx: tx, repairer: f.repairer, number: number, workspaces: workspaces, grown: map[int64]*growth{}}
	if s.visitors, err = openRegister(tx, visits); err != nil {
		return err
	}
	byLink := groupBy(visits, linkOf)
	linkIDs := slices.Sorted(maps.Keys(byLink))
	err = s.update(models.LinkDays, linkIDs, func(stored models.ClickDay) error { return s.addToLink(stored, byLink[stored.ID]) })
	if err != nil {
		return err
	}
	if err := s.update(models.WorkspaceDays, slices.Sorted(maps.Keys(s.grown)), s.addToWorkspace); err != nil {
		return err
	}
	if err := s.visitors.save(tx); err != nil {
		return err
	}
	var clicked, owners, totals []int64
	for _, id := range linkIDs {
		if count := s.grown[workspaces[id]].links[id]; count > 0 {
			clicked, owners, totals = append(clicked, id), append(owners, workspaces[id]), append(totals, count)
		}
	}
	return tx.InsertColumns("click_totals (link_id, workspace_id, clicks)",
		"ON CONFLICT (link_id) DO UPDATE SET clicks = click_totals.clicks + excluded.clicks", [][]int64{clicked, owners, totals})
}

// update replaces each row with what add leaves in s.figures.
func (s *summing) update(table models.DayTable, ids []int64, add func(stored models.ClickDay) error) error {
	for ids := range slices.Chunk(ids, rowsAtOnce) {
		rows, err := findDays(s.tx, table, s.number, ids...)
		if err != nil {
			return err
		}
		for i, stored := range rows {
			if err := add(stored); err != nil {
				return err
			}
			rows[i] = s.figures.row(stored.ID, s.number)
		}
		if err := saveDays(s.tx, table, rows...); err != nil {
			return err
		}
	}
	return nil
}

func (s *summing) addToLink(stored models.ClickDay, visits []visit) (err error) {
	workspaceID := s.workspaces[stored.ID]
	grown := s.grown[workspaceID]
	if grown == nil {
		grown = &growth{links: map[int64]int64{}, places: map[*clicks.Profile]int{}}
		s.grown[workspaceID] = grown
	}
	if s.figures.decode(stored) != nil {
		grown.rebuild = true
		if s.figures, err = s.repairer.repairLinkDay(s.tx, workspaceID, stored); err != nil {
			return err
		}
	}
	s.added = s.added[:0]
	numbered := s.figures.series.Total().Visitors
	for i := range visits {
		v := &visits[i]
		if v.profile == nil {
			s.added.Add(clicks.Slot{Quarter: v.quarter(), Figures: clicks.Figures{Bots: 1}})
			continue
		}
		s.added.Add(clicks.Slot{Quarter: v.quarter(), Figures: clicks.Figures{Clicks: 1}})
		s.visitors.enter(v, &numbered, &s.added)
		fitted := s.figures.detail.Fit(v.profile, maxLinkNames)
		s.figures.detail.AddNames(fitted, 1)
		grown.count(fitted)
	}
	if count := s.added.Total().Clicks; count > 0 {
		s.figures.detail.Links[stored.ID] += count
		grown.links[stored.ID] = count
	}
	s.figures.series.Merge(s.added)
	grown.series.Merge(s.added)
	return nil
}

func (g *growth) count(profile *clicks.Profile) {
	place, known := g.places[profile]
	if !known {
		place = len(g.profiles)
		g.places[profile], g.profiles = place, append(g.profiles, counted{profile: profile})
	}
	g.profiles[place].clicks++
}

func (s *summing) addToWorkspace(stored models.ClickDay) (err error) {
	grown, detail := s.grown[stored.ID], &s.figures.detail
	if s.figures.decode(stored) != nil || grown.rebuild {
		s.figures, err = s.repairer.rebuildWorkspaceDay(s.tx, stored) // The links' days have these visits already.
		return err
	}
	detail.Trim(maxWorkspaceNames)
	for _, kind := range grown.profiles {
		detail.AddNames(detail.Fit(kind.profile, maxWorkspaceNames), kind.clicks)
	}
	for linkID, count := range grown.links {
		detail.Links[linkID] += count
	}
	s.figures.series.Merge(grown.series)
	return nil
}

// findDays returns a row for each of the ids, which are sorted. It is empty if none is stored.
func findDays(tx *models.Tx, table models.DayTable, number int64, ids ...int64) ([]models.ClickDay, error) {
	rows := make([]models.ClickDay, len(ids))
	for i, id := range ids {
		rows[i] = models.ClickDay{ID: id, Day: number}
	}
	row := models.ClickDay{Day: number}
	query := models.Listed(tx.DB, string(table)+" d", "d.id", ids).Select("d.id, series, detail").Where("day = ?", number)
	return rows, models.EachRow(query, func() error {
		place, _ := slices.BinarySearch(ids, row.ID)
		rows[place] = row
		return nil
	}, &row.ID, &row.Series, &row.Detail)
}

func saveDays(tx *models.Tx, table models.DayTable, rows ...models.ClickDay) error {
	numbers, series, details := make([][]int64, 3), make([][]byte, len(rows)), make([][]byte, len(rows))
	for i, row := range rows {
		numbers[0], numbers[1], numbers[2] = append(numbers[0], row.ID), append(numbers[1], row.Day), append(numbers[2], 1)
		series[i], details[i] = row.Series, row.Detail
	}
	return tx.InsertColumns(string(table)+" (id, day, revision, series, detail)",
		"ON CONFLICT (id, day) DO UPDATE SET series = excluded.series, detail = excluded.detail, revision = "+string(table)+".revision + 1",
		numbers, series, details)
}

func decodeDay(row models.ClickDay) (figures day, err error) {
	err = figures.decode(row)
	return figures, err
}

func (d *day) decode(row models.ClickDay) (err error) {
	if d.series, err = clicks.DecodeSeries(row.Series); err != nil {
		return err
	}
	d.detail.Reset()
	return d.detail.AddEncoded(row.Detail)
}

// row leaves the detail out if there is none, so that a day whose detail was erased stays so.
func (d *day) row(id, number int64) models.ClickDay {
	row := models.ClickDay{ID: id, Day: number, Series: d.series.Encode()}
	if len(d.detail.Links) > 0 {
		row.Detail = d.detail.Encode()
	}
	return row
}
