package folding

import (
	"cmp"
	"slices"
	"time"

	"terse/app/clicks"
	"terse/models"
)

// Past is a visit that another shortener counted.
type Past struct {
	models.ImportedVisit
	At time.Time
	// Profile is nil for a bot.
	Profile *clicks.Profile
	// Visitor is the same for the clicks of one visitor on a link in a UTC day.
	Visitor uint32
}

// Plausible reports whether a visit can have been made by a time, on a clock that may be somewhat ahead.
func Plausible(at, now time.Time) bool { return at.Year() >= 1990 && at.Before(now.Add(24*time.Hour)) }

// AddHistory stores the visits to a workspace's links that it has not stored before, and returns those. They are no news to a
// webhook, and no redirects of this installation's.
func (r *Repairer) AddHistory(tx *models.Tx, workspaceID int64, history []Past) ([]Past, error) {
	if err := lockWorkspaces(tx, workspaceID); err != nil {
		return nil, err
	}
	history = slices.Clone(history)
	slices.SortFunc(history, func(a, b Past) int { return cmp.Or(cmp.Compare(a.LinkID, b.LinkID), cmp.Compare(a.Mark, b.Mark)) })
	history = slices.CompactFunc(history, func(a, b Past) bool { return a.ImportedVisit == b.ImportedVisit })
	keys := keysOf(history)
	workspaces, err := workspacesOf(tx, slices.Compact(slices.Clone(keys[0])))
	if err != nil {
		return nil, err
	}
	counted := map[models.ImportedVisit]bool{}
	var row models.ImportedVisit
	stored := models.ListedPairs(tx.DB, "imported_visits", [2]string{"link_id", "mark"}, keys).Select("link_id, mark")
	if err := models.EachRow(stored, func() error { counted[row] = true; return nil }, &row.LinkID, &row.Mark); err != nil {
		return nil, err
	}
	history = slices.DeleteFunc(history, func(past Past) bool { return counted[past.ImportedVisit] || workspaces[past.LinkID] != workspaceID })
	keys = keysOf(history)
	if err := tx.InsertColumns("imported_visits (link_id, mark)", "", keys[:]); err != nil {
		return nil, err
	}
	folder := &Folder{repairer: r}
	batch := folder.NewBatch()
	batch.visits = make([]visit, 0, len(history))
	for _, past := range history {
		batch.add(visit{linkID: past.LinkID, at: past.At.UnixMilli(), profile: past.Profile, mark: unstoredMark(past.LinkID, past.Visitor)})
	}
	_, visits := batch.byLinkAndTime()
	for day, visits := range groupBy(visits, (*visit).day) {
		if err := folder.storeDay(tx, day, visits, workspaces); err != nil {
			return nil, err
		}
	}
	return history, nil
}

func keysOf(history []Past) (columns [2][]int64) {
	for _, past := range history {
		columns[0], columns[1] = append(columns[0], past.LinkID), append(columns[1], past.Mark)
	}
	return columns
}
