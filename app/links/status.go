package links

import (
	"time"

	"gorm.io/gorm"

	"terse/app/blocks"
	"terse/app/links/linkquery"
	"terse/internal/fault"
	"terse/models"
)

// Status is the state of a link.
type Status string

// The statuses of a link.
const (
	Active    Status = "active"
	Scheduled Status = "scheduled"
	Expired   Status = "expired"
	UsedUp    Status = "used_up"
	Blocked   Status = "blocked"
	// DomainLost is a link whose custom domain has passed to another workspace.
	DomainLost Status = "domain_lost"
)

// Stopped reports whether visitors neither reach the link's destination nor will when it starts.
func (s Status) Stopped() bool { return s != Active && s != Scheduled }

// StatusOf is the first status that fits a link. withStatus says the same in SQL.
func StatusOf(link *models.Link, blocked, domainLost bool, now time.Time) Status {
	switch control, end := link.Controls(), link.End(); {
	case blocked:
		return Blocked
	case domainLost:
		return DomainLost
	case end != nil && !now.Before(*end):
		return Expired
	case now.Unix() < control.StartsAt:
		return Scheduled
	case control.MaxClicks > 0 && link.UsedClicks >= control.MaxClicks:
		return UsedUp
	default:
		return Active
	}
}

func (s *Service) withStatus(links *gorm.DB, query Query) (*gorm.DB, error) {
	switch status := query.Status; status {
	case "":
		return links, nil
	case Blocked:
		return links.Where(blocks.Stopped), nil
	case Active, Scheduled, Expired, UsedUp, DomainLost:
		now, number := s.db.Now(), s.db.ControlNumber
		matching := []Status{status}
		if status == Expired && query.LostAsExpired {
			matching = append(matching, DomainLost)
		}
		return links.Where(`CASE WHEN `+linkquery.OnLostDomain+` THEN 'domain_lost'
			WHEN ? THEN 'expired' WHEN l.control IS NULL THEN 'active'
			WHEN `+number("ends_at")+` <= ? THEN 'expired' WHEN `+number("starts_at")+` > ? THEN 'scheduled'
			WHEN l.used_clicks >= `+number("max_clicks")+` THEN 'used_up' ELSE 'active' END IN ? AND NOT `+blocks.Stopped,
			linkquery.Expired(now), now.Unix(), now.Unix(), matching), nil
	default:
		const known = "active, scheduled, expired, used_up, blocked or domain_lost"
		return nil, fault.New(fault.Invalid, "The status must be %s, not %.40q.", known, status).On("status")
	}
}

func (s *Service) withoutStopped(links *gorm.DB, query Query) *gorm.DB {
	now, number := s.db.Now(), s.db.ControlNumber
	if query.WithoutEnded {
		links = links.Where("? AND coalesce("+number("ends_at")+" > ?, TRUE)", linkquery.Live(now), now.Unix())
	}
	if query.WithoutUsedUp {
		links = links.Where("coalesce(l.used_clicks < " + number("max_clicks") + ", TRUE)")
	}
	return links
}
