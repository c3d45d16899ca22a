package links

import (
	"gorm.io/gorm"

	"terse/app/links/linkquery"
	"terse/models"
)

// The sizes of a window: the next links in a list's order, whether they match or not.
const (
	// trialWindow is enough to tell matches that are common from those that are rare.
	trialWindow = 1000
	// A link that is found by its id costs several times as much as the next in a range of ids.
	maxRangeWindow  = 30_000
	maxListedWindow = 5000
)

// firstMatches loads that many of the links that follow a position and match. Common matches are found by reading on from there, and
// rare ones through the indexes, so that neither costs more in a larger workspace.
func (s *Service) firstMatches(view *gorm.DB, f *filter, from position, wanted int) ([]*Link, error) {
	loadFirst := func(matches *gorm.DB) ([]*Link, error) {
		first := gorm.Expr("?", from.onward(matches).Select("l.id").Limit(wanted))
		return s.load(linkquery.WithWorkspaces(view).Where(s.db.StartingFrom("l.id", first)).Order(from.sorting()))
	}
	for size := wanted; size > 0; {
		window, last, err := f.window(view, from, size)
		if err != nil {
			return nil, err
		}
		found, err := loadFirst(window)
		if err != nil || last || len(found) == wanted {
			return found, err
		}
		size = from.widened(size, len(found), wanted)
	}
	matches, err := f.bySets(view)
	if err != nil {
		return nil, err
	}
	return loadFirst(matches)
}

// widened is the size of a window that should hold the matches wanted, or 0 if they are too rare for one.
func (p position) widened(size, found, wanted int) int {
	limit := maxListedWindow
	if p.byID() {
		limit = maxRangeWindow
	}
	switch {
	case found == 0 && size < trialWindow:
		return trialWindow
	case size < trialWindow:
		return min(2*size*wanted/found, trialWindow)
	case found == 0 || size == limit || size*wanted/found > limit:
		return 0
	default:
		return min(2*size*wanted/found, limit)
	}
}

// window selects the matches among that many links from a position on, and says whether the list ends with those.
func (f *filter) window(view *gorm.DB, from position, size int) (matches *gorm.DB, last bool, err error) {
	var ids []int64
	if from.byID() {
		err = from.onward(linkquery.InWorkspace(view, f.workspaceID)).Offset(size).Limit(1).Pluck("l.id", &ids).Error
		if len(ids) == 0 {
			return f.byRows(view), true, err
		}
		return f.byRows(view).Where("? "+from.beyond()+" l.id", ids[0]), false, err
	}
	if from.order == ByCode {
		err = f.nextByCode(view, from, size).Scan(&ids).Error
	} else {
		ids, err = f.nextByClicks(view, from, size)
	}
	return f.byRows(view).Where(models.Among(view, "l.id", ids)), len(ids) < size, err
}

func (f *filter) nextByCode(view *gorm.DB, from position, size int) *gorm.DB {
	next := func(links *gorm.DB) *gorm.DB { return from.onward(links).Select("l.id, l.code").Limit(size) }
	indexed := next(f.indexed(view, "links_code"))
	if from.id != nil { // SQLite seeks in an index of an expression only for a plain comparison.
		indexed = indexed.Where("lower(l.code) "+from.beyond()+"= lower(?)", from.value)
	}
	return view.Raw("SELECT l.id FROM (SELECT * FROM (?) indexed_links UNION ALL SELECT * FROM (?) waiting_links) l ORDER BY "+
		from.sorting()+" LIMIT ?", indexed, next(f.waiting(view)), size)
}

// nextByClicks reads on through the links that have clicks, and those that have none and so may have no total.
func (f *filter) nextByClicks(view *gorm.DB, from position, size int) (ids []int64, err error) {
	totals := func() *gorm.DB {
		return view.Table("click_totals").Select("link_id").Where("workspace_id = ?", f.workspaceID).
			Order("clicks" + from.direction() + ", link_id" + from.direction())
	}
	unclicked := linkquery.InWorkspace(view, f.workspaceID).Select("l.id").Order("l.id" + from.direction()).
		Where("NOT EXISTS (SELECT 1 FROM click_totals WHERE link_id = l.id AND clicks > 0)")
	var stretches []*gorm.DB
	switch clicks, _ := from.value.(int64); {
	case from.id == nil:
		stretches = append(stretches, totals().Where("clicks > 0"), unclicked)
	case clicks > 0:
		stretches = append(stretches, totals().Where("clicks = ? AND link_id "+from.beyond()+" ?", clicks, *from.id))
		if from.falling {
			stretches = append(stretches, totals().Where("clicks > 0 AND clicks < ?", clicks), unclicked)
		} else {
			stretches = append(stretches, totals().Where("clicks > ?", clicks))
		}
	default:
		stretches = append(stretches, unclicked.Where("l.id "+from.beyond()+" ?", *from.id))
		if !from.falling {
			stretches = append(stretches, totals().Where("clicks > 0"))
		}
	}
	for _, stretch := range stretches {
		var more []int64
		err = stretch.Limit(size - len(ids)).Scan(&more).Error
		if ids = append(ids, more...); err != nil || len(ids) == size {
			break
		}
	}
	return ids, err
}
