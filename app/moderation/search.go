package moderation

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/blocks"
	"terse/app/links"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

// LinkSummary is anyone's link, as an admin sees it.
type LinkSummary struct {
	ID          int64        `json:"id"`
	Code        string       `json:"code"`
	ShortURL    string       `json:"short_url"`
	LongURL     string       `json:"long_url"`
	OtherURLs   []string     `json:"other_urls" doc:"Where its rules, its split and its fallback lead."`
	Status      links.Status `json:"status"`
	OwnerID     int64        `json:"owner_id"`
	Owner       string       `json:"owner"`
	AuthorID    int64        `json:"author_id" doc:"Who made the link, or 0 if that is not known."`
	Anonymous   bool         `json:"anonymous"`
	Clicks      int64        `json:"clicks"`
	OpenReports int64        `json:"open_reports"`
	OpenAppeal  bool         `json:"open_appeal"`
	CreatedAt   time.Time    `json:"created_at"`
}

// Filter narrows a search of all links.
type Filter string

// The filters. Reported and Appealed are the two queues.
const (
	AnyLink  Filter = ""
	Blocked  Filter = "blocked"
	Reported Filter = "reported"
	Appealed Filter = "appealed"
)

// Search finds links in every workspace, by any of their names, by a host or URL prefix in any spelling, or by part of
// a destination, a label, or the address of the owner or the author.
func (s *Service) Search(
	ctx context.Context, actor access.Actor, text string, filter Filter, window paging.Window,
) (page paging.Page[LinkSummary], err error) {
	if ctx, err = actor.AsAdmin(ctx); err != nil {
		return page, err
	}
	if err := paging.CheckText("q", text); err != nil {
		return page, err
	}
	query := s.allLinks(ctx)
	if text = strings.TrimSpace(text); text != "" {
		query = query.Where(s.matching(s.db.Read(ctx), text))
	}
	switch filter {
	case AnyLink:
	case Blocked:
		query = query.Where(blocks.Stopped)
	case Reported:
		query = query.Where(isReported)
	case Appealed:
		query = query.Where("l.id IN (SELECT link_id FROM appeals WHERE outcome = 'open')")
	default:
		return page, fault.New(fault.Invalid, "The filter must be blocked, reported or appealed.").On("only")
	}
	rows, err := paging.Read(query, "l.id", window, func(row linkRow) int64 { return row.ID })
	page.NextCursor, page.Items = rows.NextCursor, s.summarise(rows.Items)
	return page, err
}

func (s *Service) matching(db *gorm.DB, text string) *gorm.DB {
	domainID, name := s.links.NameIn(text)
	named := db.Model(&models.Slug{}).Select("link_id").Where("domain_id = ? AND folded = ?", domainID, slugs.Fold(name))
	authors := paging.Containing(db.Model(&models.User{}).Select("id"), text, "email")
	found := paging.Containing(db, text, "l.destination", "l.control", "u.email").
		Or(`l.labels LIKE ? ESCAPE '\'`, paging.Part(links.Searchable(text))).
		Or("l.id IN (?)", named).Or("l.created_by IN (?)", authors)
	if scope, err := blocks.ParseStored(text); err == nil {
		found = found.Or("l.id IN (?)", blocks.Covered(db, &scope).Select("l.id"))
	}
	return found
}

type linkRow struct {
	models.Link
	OwnerID, Clicks, OpenReports int64
	Email, Host                  string
	EmailKey                     *string
	Stopped, OpenAppeal          bool
	DomainLost                   bool
}

// linksWithReports selects the links l, with their workspaces w and their counts o.open_reports.
func linksWithReports(db *gorm.DB) *gorm.DB {
	return linkquery.WithWorkspaces(db).Joins("LEFT JOIN " + openReportsByLink + " o ON o.link_id = l.id")
}

func (s *Service) allLinks(ctx context.Context) *gorm.DB {
	return linksWithReports(s.db.Read(ctx)).Joins("JOIN users u ON u.id = w.owner_id").
		Select(`l.*, ` + linkquery.Host + ` AS host, w.owner_id, u.email, u.email_key, ` + blocks.Stopped + ` AS stopped,
			coalesce((SELECT clicks FROM click_totals WHERE link_id = l.id), 0) AS clicks,
			coalesce(o.open_reports, 0) AS open_reports, ` + linkquery.OnLostDomain + ` AS domain_lost,
			EXISTS (SELECT 1 FROM appeals WHERE link_id = l.id AND outcome = 'open') AS open_appeal`)
}

func (s *Service) summary(ctx context.Context, linkID int64) (LinkSummary, error) {
	rows := make([]linkRow, 1)
	if err := s.allLinks(ctx).Where("l.id = ?", linkID).Take(&rows[0]).Error; err != nil {
		return LinkSummary{}, missingAs(err, errNoLink)
	}
	return s.summarise(rows)[0], nil
}

func (s *Service) summarise(rows []linkRow) []LinkSummary {
	summaries := make([]LinkSummary, len(rows))
	for i, row := range rows {
		link := LinkSummary{
			ID: row.ID, Code: row.Code, ShortURL: s.hosts.ShortURL(row.Host, row.Code), LongURL: row.Destination,
			OtherURLs: row.Destinations()[1:], Status: links.StatusOf(&row.Link, row.Stopped, row.DomainLost, s.db.Now()),
			OwnerID: row.OwnerID, Owner: accounts.Label(&models.User{ID: row.OwnerID, Email: row.Email, EmailKey: row.EmailKey}),
			AuthorID: row.CreatedBy, Clicks: row.Clicks, OpenReports: row.OpenReports, OpenAppeal: row.OpenAppeal, CreatedAt: row.CreatedAt.UTC(),
		}
		if row.OwnerID == models.PoolOwnerID {
			link.Anonymous, link.Owner = true, "anonymous"
		}
		summaries[i] = link
	}
	return summaries
}
