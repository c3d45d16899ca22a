package analytics

import (
	"database/sql"
	"encoding/json"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/models"
)

// ledger is a period's conversions, by the time at which they were posted.
type ledger struct {
	total      Sales
	series     []Sales
	links      salesBy[int64]
	events     salesBy[string]
	breakdowns [clicks.Dimensions]salesBy[string]
	// unseen is the conversions that a filter could not be tried on, because their clicks have no detail.
	unseen int64
}

// profilesAtOnce bounds the memory of a ledger.
const profilesAtOnce = 10_000

// profileSales gathers the conversions of one profile, which is decoded and filtered once for all of them.
type profileSales struct {
	Sales
	profile     clicks.Profile
	known, kept bool
}

func (s *source) ledger(period Period, withDetail bool) (*ledger, error) {
	l := &ledger{series: make([]Sales, len(period.edges)-1), links: salesBy[int64]{}, events: salesBy[string]{}}
	for dimension := range l.breakdowns {
		l.breakdowns[dimension] = salesBy[string]{}
	}
	profileColumn := gorm.Expr("NULL")
	if withDetail || s.filter.OfClicks() {
		profileColumn = gorm.Expr("CASE WHEN clicked_at >= ? THEN profile END", s.firstDetailedDay*clicks.MillisPerDay)
	}
	query := s.view.Model(&models.Conversion{}).Select("link_id, ?, event, amount, currency, created_at", profileColumn).
		Where("workspace_id = ? AND created_at >= ? AND created_at < ?", s.workspaceID, period.edges[0].UTC(), period.edges[len(l.series)].UTC())
	if s.links != nil {
		query = query.Where(models.Among(s.view, "link_id + 0", s.links)) // With the sum, the index by time is used.
	}
	var c models.Conversion
	var stored sql.RawBytes
	profiles := map[string]*profileSales{}
	err := models.EachRow(query, func() error {
		if !s.has(c.LinkID) {
			return nil
		}
		sold := profiles[string(stored)]
		if sold == nil {
			if len(profiles) == profilesAtOnce {
				l.takeProfiles(profiles)
			}
			sold = s.newProfileSales(stored)
			profiles[string(stored)] = sold
		}
		if sold.kept {
			l.enter(&c, period.bucket(c.CreatedAt), withDetail)
			sold.count(&c)
		} else if !sold.known {
			l.unseen++
		}
		return nil
	}, &c.LinkID, &stored, &c.Event, &c.Amount, &c.Currency, &c.CreatedAt)
	l.takeProfiles(profiles)
	return l, err
}

func (s *source) newProfileSales(stored []byte) *profileSales {
	sold := new(profileSales)
	sold.known = json.Unmarshal(stored, &sold.profile) == nil
	sold.kept = !s.filter.OfClicks() || (sold.known && s.filter.keepsProfile(&sold.profile))
	return sold
}

func (l *ledger) enter(c *models.Conversion, bucket int, withDetail bool) {
	l.total.count(c)
	l.series[bucket].count(c)
	if withDetail {
		l.links.count(c.LinkID, c)
		l.events.count(c.Event, c)
	}
}

// takeProfiles moves what has been gathered into the breakdowns.
func (l *ledger) takeProfiles(profiles map[string]*profileSales) {
	for _, sold := range profiles {
		if !sold.kept {
			continue
		}
		for dimension, name := range sold.profile {
			if name = clicks.Dimension(dimension).Reported(name); !sold.known {
				name = Earlier
			}
			l.breakdowns[dimension].add(name, sold.Sales)
		}
	}
	clear(profiles)
}
