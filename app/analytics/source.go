package analytics

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"terse/app/clicks/columnar"
	"terse/app/clicks/folding"
	"terse/app/links/linkquery"
	"terse/app/plans"
	"terse/internal/fault"
	"terse/models"
)

var errNoSuchLink = fault.New(fault.NotFound, "There is no such link.")

// Scope is all that a question may reach: a workspace, or with Group some of its links, or with LinkID one.
type Scope struct {
	WorkspaceID int64
	LinkID      int64
	Group       Group
}

// source reads the statistics of a scope under a filter, in one snapshot.
type source struct {
	catalogue
	filter Filter
	// links is sorted, and nil for the whole workspace, whose deleted links must then be left out of its blocks.
	links, deleted   []int64
	retention        Retention
	firstDetailedDay int64
	// listsBots puts bots' visits in the log.
	listsBots bool
}

// read runs queries in one snapshot, or a fold between two of them would make the parts disagree.
func (s *Service) read(ctx context.Context, snapshot folding.Snapshot, scope Scope, filter Filter, queries func(*source) error) error {
	ctx = models.ForWorkspace(ctx, scope.WorkspaceID) // A shared page's readers use its workspace's share.
	days, held, err := s.plans.DetailDays(ctx, scope.WorkspaceID)
	if err != nil {
		return err
	}
	return s.repairer.Read(ctx, snapshot, func(view *gorm.DB) (err error) {
		src := &source{
			catalogue: catalogue{view, scope.WorkspaceID, s.ownHost},
			retention: Retention{days, held}, firstDetailedDay: plans.FirstDetailedDay(days, s.db.Now()),
		}
		if src.deleted, err = columnar.Deleted(view, scope.WorkspaceID); err != nil {
			return err
		}
		if src, err = src.narrowed(scope.LinkID, scope.Group); err != nil {
			return err
		}
		if scope.LinkID != 0 && len(src.links) == 0 {
			return errNoSuchLink
		}
		if src, err = src.filtered(filter); err != nil {
			return err
		}
		return queries(src)
	})
}

func (s *source) filtered(filter Filter) (*source, error) {
	groups, err := filter.groups()
	if err != nil {
		return nil, err
	}
	narrow := *s
	narrow.filter = filter
	return narrow.narrowed(0, groups...)
}

// narrowed keeps the links that are in all of the groups and, unless linkID is 0, are that one.
func (s *source) narrowed(linkID int64, groups ...Group) (*source, error) {
	if linkID == 0 && !slices.ContainsFunc(groups, func(group Group) bool { return group.Name != "" }) {
		return s, nil
	}
	if linkID == 0 && len(s.links) == 1 {
		linkID = s.links[0]
	}
	members, err := s.members(linkID, groups)
	narrow := *s
	narrow.links = slices.DeleteFunc(members, func(id int64) bool { return !s.has(id) })
	return &narrow, err
}

func (s *source) has(linkID int64) bool {
	if s.links != nil {
		_, found := slices.BinarySearch(s.links, linkID)
		return found
	}
	_, gone := slices.BinarySearch(s.deleted, linkID)
	return !gone
}

// empty reports whether no link is left.
func (s *source) empty() bool { return s.links != nil && len(s.links) == 0 }

// days selects the rows of sums: one for each day, or for each day and link.
func (s *source) days() *gorm.DB {
	switch {
	case s.links == nil:
		return s.workspaceDays()
	case len(s.links) == 1:
		return s.view.Table(string(models.LinkDays)).Where("id = ?", s.links[0])
	}
	return s.view.Table(string(models.LinkDays)).Where(models.Among(s.view, "id", s.links))
}

func (s *source) workspaceDays() *gorm.DB {
	return s.view.Table(string(models.WorkspaceDays)).Where("id = ?", s.workspaceID)
}

// detailed is the part of a span for which the workspace keeps detail.
func (s *source) detailed(span columnar.Span) columnar.Span {
	return span.Within(columnar.Span{First: columnar.Days(s.firstDetailedDay, 0).First, End: span.End})
}

// selectLink selects the id of the scope's link, if that is in its workspace.
func (s Scope) selectLink(db *gorm.DB) *gorm.DB {
	return linkquery.InWorkspace(db, s.WorkspaceID).Where("l.id = ?", s.LinkID).Select("id")
}
