// Package linkcheck reads destinations in the background, to fill in titles and to find dead links. It
// follows the links table from behind, so making a link does no work for it.
package linkcheck

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"terse/app/access"
	"terse/app/blocks"
	"terse/app/config"
	"terse/app/links"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/internal/paging"
	"terse/models"
)

const day = 24 * time.Hour

// Service knows how destinations are doing.
type Service struct {
	db     *models.DB
	links  *links.Service
	config *config.Config
}

// New returns the service.
func New(db *models.DB, links *links.Service, config *config.Config) *Service {
	return &Service{db: db, links: links, config: config}
}

// Enabled is false unless the operator lets Terse fetch pages. What it found before is then not shown.
func (s *Service) Enabled() bool { return s.config.FetchPages }

// State is a destination's, as the API names it.
type State string

// The states of a destination.
const (
	Unchecked State = "unchecked"
	Alive     State = "alive"
	// Failing is a destination that has failed, but not yet for long enough to be called dead.
	Failing State = "failing"
	Dead    State = "dead"
)

// Health is what the checks of one of a link's destinations have found.
type Health struct {
	URL   string
	State State
	// Outcome is the last check's, such as "404 Not Found".
	Outcome      string
	CheckedAt    *time.Time
	FailingSince *time.Time
}

// LinkHealth is that of a link's own destination, and of those that its rules, split and fallbacks lead to.
type LinkHealth struct {
	Health
	Others []Health
}

// Dead lists the destinations that are, the link's own first.
func (h LinkHealth) Dead() []Health {
	return slices.DeleteFunc(append([]Health{h.Health}, h.Others...), func(one Health) bool { return one.State != Dead })
}

// DeadLink is a link with a destination that stays dead.
type DeadLink struct {
	*links.Link
	Health LinkHealth
}

func healthOf(page models.WatchedPage) Health {
	health := Health{URL: page.Destination, State: Alive, Outcome: page.Outcome, CheckedAt: page.CheckedAt, FailingSince: page.FailingSince}
	switch {
	case page.CheckedAt == nil:
		health.State = Unchecked
	case page.Dead:
		health.State = Dead
	case page.Failures > 0:
		health.State = Failing
	}
	return health
}

// inUse reports whether a link sends visitors to a page, or will when it ends. A page behind a click limit counts as unused,
// since it may be good for only so many requests.
func inUse(link *links.Link, page models.WatchedPage, now time.Time) bool {
	control := link.Controls()
	if page.Alternate != 0 && page.Destination == control.Fallback && page.Destination != link.Destination {
		return link.Status != links.Blocked && link.Status != links.DomainLost && !link.Expired(now)
	}
	return link.Status == links.Active && control.MaxClicks == 0 && (page.Alternate == 0) == (page.Destination == link.Destination)
}

// Health returns that of a link's present destinations, while they are in use.
func (s *Service) Health(ctx context.Context, link *links.Link) (health LinkHealth, err error) {
	var pages []models.WatchedPage
	if s.config.FetchPages {
		err = s.db.Read(ctx).Where("link_id = ?", link.ID).Find(&pages).Error
	}
	addresses := link.Destinations()
	all := make([]Health, len(addresses))
	for i, address := range addresses {
		all[i] = Health{URL: address, State: Unchecked}
		for _, page := range pages {
			if page.Destination == address && inUse(link, page, s.db.Now()) {
				all[i] = healthOf(page)
			}
		}
	}
	return LinkHealth{Health: all[0], Others: all[1:]}, err
}

// dead selects the pages p that are dead, and to which their link l still sends visitors.
func dead(db *gorm.DB, now time.Time) *gorm.DB {
	return linkquery.All(db).
		Joins("JOIN watched_pages p ON p.link_id = l.id AND (p.alternate = 0) = (p.destination = l.destination)").
		Joins("JOIN workspaces w ON w.id = p.workspace_id").
		Where(linkquery.Live(now)).Where("p.dead = TRUE AND NOT " + blocks.Stopped + " AND NOT " + linkquery.OnLostDomain)
}

// DeadAmong returns those of the workspace's links that have a dead destination.
func (s *Service) DeadAmong(ctx context.Context, actor access.Actor, linkIDs []int64) (found []int64, err error) {
	if !s.config.FetchPages || len(linkIDs) == 0 {
		return nil, nil
	}
	err = dead(s.db.Read(ctx), s.db.Now()).Where("p.workspace_id = ? AND p.link_id IN ?", actor.WorkspaceID, linkIDs).
		Pluck("p.link_id", &found).Error
	return found, err
}

// ListDead returns a page of the workspace's dead links, newest first.
func (s *Service) ListDead(ctx context.Context, actor access.Actor, window paging.Window) (found paging.Page[DeadLink], err error) {
	if !s.config.FetchPages {
		return found, nil
	}
	query := dead(s.db.Read(ctx), s.db.Now()).Where("p.workspace_id = ?", actor.WorkspaceID).Distinct("p.link_id", "p.workspace_id")
	pages, err := paging.Read(query, "p.link_id", window, func(page models.WatchedPage) int64 { return page.LinkID })
	for _, page := range pages.Items {
		link, err := s.linkOf(ctx, &page)
		if err != nil {
			return found, err
		}
		if link == nil {
			continue
		}
		health, err := s.Health(ctx, link)
		if err != nil {
			return found, err
		}
		if len(health.Dead()) > 0 {
			found.Items = append(found.Items, DeadLink{Link: link, Health: health})
		}
	}
	found.NextCursor = pages.NextCursor
	return found, err
}

// linkOf returns nil if the link has just been deleted.
func (s *Service) linkOf(ctx context.Context, page *models.WatchedPage) (*links.Link, error) {
	link, err := s.links.Get(ctx, access.Actor{WorkspaceID: page.WorkspaceID}, page.LinkID)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	return link, err
}
