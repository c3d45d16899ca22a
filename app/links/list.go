package links

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/models"
)

// The sizes of a page of links.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

// Query narrows and pages a workspace's links.
type Query struct {
	// Search has words, each of which a link must have in its names, destination, title, tags or notes, or as its short link or domain.
	Search string
	Tag    string
	// Tagged keeps the links that have its tags, and NotTagged leaves such links out.
	Tagged, NotTagged TagSet
	Domain            string
	// MadeFrom and MadeUntil are both included. A zero one is no bound.
	MadeFrom, MadeUntil time.Time
	// WithoutEnded and WithoutUsedUp leave out those links, whatever else stops them.
	WithoutEnded, WithoutUsedUp bool
	Status                      Status
	// LostAsExpired makes Expired match the links on a lost domain too.
	LostAsExpired bool
	// Archived keeps only the links that are, or only those that are not.
	Archived *bool
	// IDs, unless it is empty, keeps only these links.
	IDs   []int64
	Order Order
	Limit int
	// Cursor is a page's NextCursor or, with Backward, its PreviousCursor.
	Cursor   string
	Backward bool
}

// TagSet matches the links that have any of some tags or, with All, each of them.
type TagSet struct {
	Names []string
	All   bool
}

// Page is some links. PreviousCursor is empty on the first page, and NextCursor on the last.
type Page struct {
	Links                      []*Link
	PreviousCursor, NextCursor string
}

// Get returns one of the workspace's links.
func (s *Service) Get(ctx context.Context, actor access.Actor, id int64) (*Link, error) {
	found, err := s.load(s.inWorkspace(ctx, actor).Where("l.id = ?", id))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, errNotFound
	}
	return found[0], nil
}

// Find returns the workspace's link that a name leads to on Terse's own host.
func (s *Service) Find(ctx context.Context, actor access.Actor, name string) (*Link, error) {
	return s.FindOn(ctx, actor, "", name)
}

// FindOn is Find on any domain.
func (s *Service) FindOn(ctx context.Context, actor access.Actor, domain, name string) (*Link, error) {
	domainID, err := s.domainNamed(ctx, domain)
	if models.Missing(err) {
		return nil, errNotFound
	} else if err != nil {
		return nil, err
	}
	slug, err := slugs.Find(s.db.Read(ctx), domainID, name)
	if err != nil {
		return nil, err
	}
	if slug == nil || slug.LinkID == nil {
		return nil, errNotFound
	}
	return s.Get(ctx, actor, *slug.LinkID)
}

// List returns a page of the workspace's links.
func (s *Service) List(ctx context.Context, actor access.Actor, query Query) (page Page, err error) {
	if query.Limit == 0 {
		query.Limit = DefaultPageSize
	}
	if query.Limit < 1 || query.Limit > MaxPageSize {
		return page, fault.New(fault.Invalid, "The limit must be from 1 to %d.", MaxPageSize).On("limit")
	}
	backward := query.Backward && query.Cursor != ""
	if page.Links, err = s.listed(ctx, actor, query, backward, query.Limit+1); err != nil {
		return page, err
	}
	more := len(page.Links) > query.Limit
	if backward && !more { // The first page is always whole, whatever was made or deleted meanwhile.
		query.Cursor = ""
		return s.List(ctx, actor, query)
	}
	if page.Links = page.Links[:min(len(page.Links), query.Limit)]; backward {
		slices.Reverse(page.Links)
	}
	if more {
		page.NextCursor = query.Order.cursor(page.Links[query.Limit-1])
	}
	if page.PreviousCursor = query.Cursor; query.Cursor != "" && len(page.Links) > 0 {
		page.PreviousCursor = query.Order.cursor(page.Links[0])
	}
	return page, nil
}

// listed loads the first links that match a query, from its cursor on.
func (s *Service) listed(ctx context.Context, actor access.Actor, query Query, backward bool, wanted int) (found []*Link, err error) {
	f, err := s.newFilter(ctx, actor.WorkspaceID, query)
	if err != nil {
		return nil, err
	}
	from, err := query.Order.at(query.Cursor, backward)
	if err != nil {
		return nil, err
	}
	err = s.db.Browse(ctx, func(view *gorm.DB) (err error) {
		found, err = s.firstMatches(view, f, from, wanted)
		return err
	})
	return found, err
}

func (s *Service) inWorkspace(ctx context.Context, actor access.Actor) *gorm.DB {
	return linkquery.WithWorkspaces(s.db.Read(ctx)).Where("l.workspace_id = ?", actor.WorkspaceID)
}

func (s *Service) load(links *gorm.DB) ([]*Link, error) {
	var rows []linkRow
	err := links.Select(`l.*, ` + linkquery.Host + ` AS host, ` + clicksOf + ` AS clicks, ` + linkquery.OnLostDomain + ` AS domain_lost,
		(SELECT reason FROM blocks WHERE id = ` + blocks.StoppedBy + `) AS block_reason`).Find(&rows).Error
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	ids := make([]int64, len(rows))
	for i := range rows {
		ids[i] = rows[i].ID
	}
	var tagRows []models.LinkTag
	db := links.Session(&gorm.Session{NewDB: true})
	if err := db.Where(models.Among(db, "link_id", ids)).Order("position").Find(&tagRows).Error; err != nil {
		return nil, err
	}
	tags := map[int64][]string{}
	for _, tag := range tagRows {
		tags[tag.LinkID] = append(tags[tag.LinkID], tag.Name)
	}
	now := s.db.Now()
	found := make([]*Link, len(rows))
	for i, row := range rows {
		found[i] = s.present(row, tags[row.ID], now)
	}
	return found, nil
}
