package digests

import (
	"time"

	"terse/internal/dates"
	"terse/models"
)

// sendingHour is in the reader's zone. It also leaves the period's last clicks time to be folded.
const sendingHour = 8

// period is a week from Monday, or a calendar month. Its dates are midnight UTC, so it is the same period in any zone.
type period struct {
	frequency models.Frequency
	first     time.Time
}

func periodAround(date time.Time, frequency models.Frequency) period {
	if frequency == models.DigestMonthly {
		return period{frequency, date.AddDate(0, 0, 1-date.Day())}
	}
	sinceMonday := (int(date.Weekday()) + 6) % 7
	return period{frequency, date.AddDate(0, 0, -sinceMonday)}
}

// nextPeriod is the one that a digest's next letter covers. It is never older than the last to have ended, so there is no backlog.
func nextPeriod(digest models.Digest, now time.Time, zone *time.Location) period {
	ended := periodAround(dates.Of(now, zone), digest.Frequency).shifted(-1)
	if ended.last().Before(digest.OwedFrom) {
		return periodAround(digest.OwedFrom.UTC(), digest.Frequency)
	}
	return ended
}

func (p period) shifted(by int) period {
	if p.frequency == models.DigestMonthly {
		return period{p.frequency, p.first.AddDate(0, by, 0)}
	}
	return period{p.frequency, p.first.AddDate(0, 0, 7*by)}
}

func (p period) last() time.Time { return p.shifted(1).first.AddDate(0, 0, -1) }

// sendAt is the morning after the period's end.
func (p period) sendAt(zone *time.Location) time.Time {
	year, month, day := p.shifted(1).first.Date()
	return time.Date(year, month, day, sendingHour, 0, 0, 0, zone).UTC()
}
