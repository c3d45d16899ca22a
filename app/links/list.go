package links

import (
	"context"
	"strings"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/internal/text"
	"terse/models"
)

// The sizes of a page of links.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
	maxSearch       = 2000
)

// Query narrows and pages a workspace's links.
type Query struct {
	// Search matches part of the code, destination, title or a tag.
	Search string
	Tag    string
	Domain string
	Status Status
	// LostAsExpired makes Expired match the links on a lost domain too.
	LostAsExpired bool
	Order         Order
	Limit         int
	Cursor        string
}

// Page is some links. NextCursor is empty on the last page.
type Page struct {
	Links      []*Link
	NextCursor string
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
	host, err := s.parseDomain(domain)
	if err != nil {
		return nil, err
	}
	on := models.Host{ID: models.DefaultDomain}
	if host != "" {
		if err := s.db.Read(ctx).Where("name = ?", host).Take(&on).Error; models.Missing(err) {
			return nil, errNotFound
		} else if err != nil {
			return nil, err
		}
	}
	slug, err := slugs.Find(s.db.Read(ctx), on.ID, name)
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
	if links, err = query.Order.from(links, query.Cursor); err != nil {
		return page, err
	}
	page.Links, err = s.load(ctx, links.Limit(query.Limit+1))
	if len(page.Links) > query.Limit {
		page.Links = page.Links[:query.Limit]
		page.NextCursor = query.Order.cursor(page.Links[query.Limit-1])
	}
	return page, err
}

func (s *Service) inWorkspace(ctx context.Context, actor access.Actor) *gorm.DB {
	return linkquery.WithWorkspaces(s.db.Read(ctx)).Where("l.workspace_id = ?", actor.WorkspaceID)
}

func (s *Service) narrow(links *gorm.DB, actor access.Actor, query Query) (*gorm.DB, error) {
	search, err := text.Line("q", "A search", query.Search, maxSearch)
	if err != nil {
		return nil, err
	}
	tag, err := text.Line("tag", "A tag", query.Tag, MaxTag)
	if err != nil {
		return nil, err
	}
	if query.Domain != "" {
		host, err := s.parseDomain(query.Domain)
		if err != nil {
			return nil, err
		}
		links = links.Where(linkquery.Host+" = ?", host)
	}
	if search != "" {
		// A whole short link finds its link too.
		search = strings.TrimPrefix(search, s.hosts.ShortURL("", ""))
		if domainID, name := s.NameIn(search); domainID != models.DefaultDomain {
			links, search = links.Where("l.domain_id = ?", domainID), name
		}
		// A URL needs only the case of ASCII ignored, which is far quicker than a locale's. Labels are folded already.
		holding := `l.destination LIKE ? ESCAPE '\' OR instr(l.labels, ?) > 0`
		if s.db.Postgres() {
			holding = `l.destination COLLATE "C" ILIKE ? ESCAPE '\' OR strpos(l.labels, ?) > 0`
		}
		links = links.Where(holding, paging.Part(search), slugs.Fold(search))
	}
	if tag != "" {
		links = links.Where("l.id IN (SELECT link_id FROM link_tags WHERE workspace_id = ? AND folded = ?)", actor.WorkspaceID, slugs.Fold(tag))
	}
	return s.withStatus(links, query)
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
	if err := s.db.Read(ctx).Where("link_id IN ?", ids).Order("position").Find(&tagRows).Error; err != nil {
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
