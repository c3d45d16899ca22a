package links

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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

// StatusOf is the first status that fits a link. requireStatus says the same in SQL.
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

func (f *filter) requireStatus(query Query) error {
	now := f.db.Now()
	limit := func(key, comparison string, values ...any) clause.Expr {
		return gorm.Expr("coalesce("+f.db.ControlNumber(key)+" "+comparison+", FALSE)", values...)
	}
	past, early, spent := limit("ends_at", "<= ?", now.Unix()), limit("starts_at", "> ?", now.Unix()), limit("max_clicks", "<= l.used_clicks")
	live := plain("?", linkquery.Live(now))
	ended := combine("? OR ?", plain("?", linkquery.Expired(now)), f.limited("?", past))
	lost := plain(`(l.domain_id <> 0
		AND l.domain_id NOT IN (SELECT host_id FROM domains WHERE workspace_id = ? AND host_id IS NOT NULL))`, f.workspaceID)
	blocked := f.among(gorm.Expr(blocks.Stopped), blocks.StoppedIn(f.db, f.workspaceID))

	if query.WithoutEnded {
		f.require(live, not(f.limited("?", past)))
	}
	if query.WithoutUsedUp {
		f.require(not(f.limited("?", spent)))
	}
	switch query.Status {
	case "":
	case Blocked:
		f.require(blocked)
	case DomainLost:
		f.require(lost, not(blocked))
	case Expired:
		if query.LostAsExpired {
			f.require(combine("? OR ?", lost, ended), not(blocked))
		} else {
			f.require(not(lost), ended, not(blocked))
		}
	case Scheduled:
		f.require(not(lost), live, f.limited("? AND NOT ?", early, past), not(blocked))
	case UsedUp:
		f.require(not(lost), live, f.limited("? AND NOT ? AND NOT ?", spent, early, past), not(blocked))
	case Active:
		f.require(not(lost), live, not(f.either(f.limited("? OR ? OR ?", spent, early, past), blocked)))
	default:
		const known = "active, scheduled, expired, used_up, blocked or domain_lost"
		return fault.New(fault.Invalid, "The status must be %s, not %.40q.", known, query.Status).On("status")
	}
	return nil
}

// limited is the term that a link has a schedule or a click limit, and meets a condition on those.
func (f *filter) limited(sql string, limits ...any) term {
	// As the index links_limited spells it.
	const hasLimits = `(l.control LIKE '%"starts_at"%' OR l.control LIKE '%"ends_at"%' OR l.control LIKE '%"max_clicks"%')`
	met := gorm.Expr("("+sql+")", limits...)
	ids := gorm.Expr("SELECT l.id FROM "+f.db.Through(linkquery.Table, "links_limited")+" WHERE l.workspace_id = ? AND "+hasLimits+" AND ?",
		f.workspaceID, met)
	return f.among(gorm.Expr("(l.control IS NOT NULL AND ?)", met), ids)
}
