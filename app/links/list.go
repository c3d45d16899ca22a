package links

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/text"
	"terse/models"
)

// The sizes of a page of links.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

const maxTagsInFilter = 100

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
	found, err := s.load(ctx, s.inWorkspace(ctx, actor).Where("l.id = ?", id))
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
	links, err := s.narrow(s.inWorkspace(ctx, actor), actor, query)
	if err != nil {
		return page, err
	}
	backward := query.Backward && query.Cursor != ""
	if links, err = query.Order.from(links, query.Cursor, backward); err != nil {
		return page, err
	}
	if page.Links, err = s.load(ctx, links.Limit(query.Limit+1)); err != nil {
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

// Count says how many links match a query, on all of its pages.
func (s *Service) Count(ctx context.Context, actor access.Actor, query Query) (count int64, err error) {
	if query.Archived != nil && !*query.Archived {
		// Both of these have an index to themselves, where "not archived" would read every link's row.
		query.Archived = nil
		all, err := s.Count(ctx, actor, query)
		if err != nil {
			return 0, err
		}
		query.Archived = new(true)
		archived, err := s.Count(ctx, actor, query)
		return max(all-archived, 0), err
	}
	links, err := s.narrow(s.inWorkspace(ctx, actor), actor, query)
	if err != nil {
		return 0, err
	}
	err = links.Count(&count).Error
	return count, err
}

func (s *Service) inWorkspace(ctx context.Context, actor access.Actor) *gorm.DB {
	return linkquery.WithWorkspaces(s.db.Read(ctx)).Where("l.workspace_id = ?", actor.WorkspaceID)
}

func (s *Service) narrow(links *gorm.DB, actor access.Actor, query Query) (*gorm.DB, error) {
	links, err := s.matching(links, query.Search)
	if err != nil {
		return nil, err
	}
	for _, filter := range []struct {
		operator string
		tags     TagSet
	}{{"IN", TagSet{Names: []string{query.Tag}}}, {"IN", query.Tagged}, {"NOT IN", query.NotTagged}} {
		if links, err = filter.tags.narrow(links, filter.operator, actor.WorkspaceID); err != nil {
			return nil, err
		}
	}
	if query.Domain != "" {
		host, err := s.parseDomain(query.Domain)
		if err != nil {
			return nil, err
		}
		links = links.Where(linkquery.Host+" = ?", host)
	}
	if query.Archived != nil { // A parameter would not find the partial index.
		links = links.Where("l.archived = " + strings.ToUpper(strconv.FormatBool(*query.Archived)))
	}
	if len(query.IDs) > 0 {
		links = links.Where(models.Among(links, "l.id", query.IDs))
	}
	if !query.MadeFrom.IsZero() {
		links = links.Where("l.created_at >= ?", query.MadeFrom.UTC())
	}
	if !query.MadeUntil.IsZero() {
		links = links.Where("l.created_at <= ?", query.MadeUntil.UTC())
	}
	return s.withStatus(s.withoutStopped(links, query), query)
}

// narrow keeps the links that are, or by its operator are not, in the set. One with no names keeps all.
func (t TagSet) narrow(links *gorm.DB, operator string, workspaceID int64) (*gorm.DB, error) {
	if len(t.Names) > maxTagsInFilter {
		return nil, fault.New(fault.Invalid, "A filter names %d tags at most.", maxTagsInFilter).On("tag")
	}
	var folded []string
	for _, typed := range t.Names {
		tag, err := text.Line("tag", "A tag", typed, MaxTag)
		if err != nil {
			return nil, err
		}
		if tag = slugs.Fold(tag); tag != "" && !slices.Contains(folded, tag) {
			folded = append(folded, tag)
		}
	}
	if len(folded) == 0 {
		return links, nil
	}
	tagged := gorm.Expr("SELECT link_id FROM link_tags WHERE workspace_id = ? AND folded IN ?", workspaceID, folded)
	if t.All {
		tagged = gorm.Expr("? GROUP BY link_id HAVING count(*) = ?", tagged, len(folded))
	}
	return links.Where("l.id "+operator+" (?)", tagged), nil
}

func (s *Service) load(ctx context.Context, links *gorm.DB) ([]*Link, error) {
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
	if err := s.db.Read(ctx).Where(models.Among(links, "link_id", ids)).Order("position").Find(&tagRows).Error; err != nil {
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
