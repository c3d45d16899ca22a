package links

import (
	"time"

	"gorm.io/gorm"

	"terse/app/blocks"
	"terse/app/fault"
	"terse/models"
)

// Status is the state of a link, as the API names it.
type Status string

// The statuses of a link.
const (
	Active    Status = "active"
	Scheduled Status = "scheduled"
	Expired   Status = "expired"
	UsedUp    Status = "used_up"
	Blocked   Status = "blocked"
)

// StatusOf is the first status that fits a link. withStatus says the same in SQL.
func StatusOf(link *models.Link, blocked bool, now time.Time) Status {
	switch control, end := link.Controls(), link.End(); {
	case blocked:
		return Blocked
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

func (s *Service) withStatus(links *gorm.DB, status Status) (*gorm.DB, error) {
	switch status {
	case "":
		return links, nil
	case Blocked:
		return links.Where(blocks.Stopped), nil
	case Active, Scheduled, Expired, UsedUp:
		now, number := s.DB.Now(), s.DB.ControlNumber
		return links.Where(`CASE WHEN l.expires_at <= ? THEN 'expired' WHEN l.control IS NULL THEN 'active'
			WHEN `+number("ends_at")+` <= ? THEN 'expired' WHEN `+number("starts_at")+` > ? THEN 'scheduled'
			WHEN l.used_clicks >= `+number("max_clicks")+` THEN 'used_up' ELSE 'active' END = ? AND NOT `+blocks.Stopped,
			now, now.Unix(), now.Unix(), status), nil
	default:
		return nil, fault.New(fault.Invalid, "The status must be active, scheduled, expired, used_up or blocked, not %.40q.", status).On("status")
	}
}
