package links

import (
	"context"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/links/linkquery"
	"terse/models"
)

// Count says how many links match a query, on all of its pages.
func (s *Service) Count(ctx context.Context, actor access.Actor, query Query) (count int64, err error) {
	f, err := s.newFilter(ctx, actor.WorkspaceID, query)
	if err != nil {
		return 0, err
	}
	err = s.db.Browse(ctx, func(view *gorm.DB) (err error) {
		count, err = f.count(view)
		return err
	})
	return count, err
}

// count cannot stop early as a page does, so it chooses its way by how many links match.
func (f *filter) count(view *gorm.DB) (int64, error) {
	if len(f.words) > 0 {
		if common, err := f.keepsOneIn(view, rarestWorthScanning); err != nil {
			return 0, err
		} else if common {
			return f.countByScan(view)
		}
	} else if f.tag != "" {
		return f.countTagged(view)
	}
	return f.countBySets(view)
}

// keepsOneIn guesses, from the newest links and the oldest, whether the filter keeps at least that share of all.
func (f *filter) keepsOneIn(view *gorm.DB, share int64) (bool, error) {
	const sampled = 200
	for _, end := range []position{{falling: true}, {}} {
		matches, _, err := f.window(view, end, sampled)
		if err != nil {
			return false, err
		}
		if kept, err := countOf(matches); err != nil || kept*share < sampled {
			return false, err
		}
	}
	return true, nil
}

func (f *filter) countBySets(view *gorm.DB) (int64, error) {
	matches, err := f.bySets(view)
	if err != nil {
		return 0, err
	}
	return countOf(matches)
}

func (f *filter) countByScan(view *gorm.DB) (int64, error) {
	indexed, err := countOf(f.indexed(view, "links_text").Where(every(f.terms).ofSet))
	if err != nil {
		return 0, err
	}
	waiting, err := countOf(f.waiting(view).Where(every(f.terms).ofSet))
	return indexed + waiting, err
}

// countTagged looks up the fewest links: the tag's, those that the other terms keep, or those that they leave out.
func (f *filter) countTagged(view *gorm.DB) (int64, error) {
	const fewTagged = 1000
	tagged, err := countOf(view.Model(&models.LinkTag{}).Where("workspace_id = ? AND folded = ?", f.workspaceID, f.tag))
	if err != nil || len(f.terms) == 1 {
		return tagged, err
	}
	if tagged <= fewTagged {
		return f.countBySets(view)
	}
	hasTag, others := f.terms[0].ofRow, &filter{db: f.db, workspaceID: f.workspaceID, terms: f.terms[1:]}
	keepMost, err := others.keepsOneIn(view, 2)
	if err != nil {
		return 0, err
	}
	links, kept := linkquery.InWorkspace(view, f.workspaceID), every(others.terms).ofSet
	if !keepMost {
		return countOf(links.Where(kept).Where(hasTag))
	}
	// CASE keeps PostgreSQL from looking for every link's tag first.
	leftOut, err := countOf(links.Where("CASE WHEN ? THEN FALSE ELSE ? END", kept, hasTag))
	return max(tagged-leftOut, 0), err
}

func countOf(rows *gorm.DB) (count int64, err error) {
	err = rows.Count(&count).Error
	return count, err
}
