// Package dates reads the dates that people and scripts type, and refuses to guess.
package dates

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"terse/internal/fault"
)

// Expiry is when a link stops working.
type Expiry struct {
	// At is the first instant at which the link is expired: a whole second, in UTC.
	At time.Time
	// WholeDay says that only a date was given, so At is the last second of that day.
	WholeDay bool
}

// The layouts in which messages and pages spell a day and a moment.
const (
	LongDate = "2 January 2006"
	LongTime = LongDate + ", 15:04 MST"
)

const wallClock = "2006-01-02T15:04:05"

var errYears = fault.New(fault.Invalid, "The date must fall in the years 1000 to 9999, in UTC.")

// timestamp matches RFC 3339 and the value of a datetime-local field, which has no offset and
// may have no seconds.
var timestamp = regexp.MustCompile(
	`^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?:(:\d\d)(?:\.\d+)?)?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)?$`)

// ParseExpiry reads a time or a date, in zone unless the text has an offset of its own. The order,
// "dmy", "mdy" or empty, settles dates such as 1/10/2028. Its faults name no field.
func ParseExpiry(text string, zone *time.Location, order string) (Expiry, error) {
	expiry, err := parse(strings.TrimSpace(text), zone, order)
	if err != nil {
		return Expiry{}, err
	}
	expiry.At = expiry.At.UTC()
	// An offset can carry a time out of the years that RFC 3339 is able to write.
	if year := expiry.At.Year(); year < 1000 || year > 9999 {
		return Expiry{}, errYears
	}
	return expiry, nil
}

// ParseStart is ParseExpiry for a beginning, where a date means the first second of that day.
func ParseStart(text string, zone *time.Location, order string) (time.Time, error) {
	read, err := ParseExpiry(text, zone, order)
	if err != nil || !read.WholeDay {
		return read.At, err
	}
	year, month, day := read.At.In(zone).Date()
	return lastSecond(time.Date(year, month, day-1, 0, 0, 0, 0, time.UTC), zone).Add(time.Second).UTC(), nil
}

func parse(text string, zone *time.Location, order string) (Expiry, error) {
	if parts := timestamp.FindStringSubmatch(strings.ToUpper(text)); parts != nil {
		at, err := parseInstant(parts[1]+"T"+parts[2]+cmp.Or(parts[3], ":00"), parts[4], zone)
		return Expiry{At: at}, err
	}
	day, err := parseDay(text, order)
	return Expiry{At: lastSecond(day, zone), WholeDay: true}, err
}

func parseInstant(wall, offset string, zone *time.Location) (time.Time, error) {
	layout := wallClock
	if offset != "" {
		layout = time.RFC3339
	}
	at, err := time.ParseInLocation(layout, wall+offset, zone)
	if err != nil {
		return at, fault.New(fault.Invalid, "There is no such date and time as %s.", wall)
	}
	if at.Format(wallClock) != wall {
		return at, fault.New(fault.Invalid, "The clocks in %s skip %s. Choose another time.", zone, wall)
	}
	return at, nil
}

// lastSecond is 23:59:59 on day, which is given as midnight UTC. Some zones move their clocks at
// midnight, so that this second comes twice or not at all; the day then ends where it really does.
func lastSecond(day time.Time, zone *time.Location) time.Time {
	endUnderOffsetOf := func(moment time.Time) time.Time {
		_, offset := moment.Zone()
		return day.Add(24*time.Hour - time.Duration(offset+1)*time.Second)
	}
	noon := time.Date(day.Year(), day.Month(), day.Day(), 12, 0, 0, 0, zone)
	end := endUnderOffsetOf(noon)
	_, change := noon.ZoneBounds()
	if change.IsZero() || change.After(end.Add(time.Second)) {
		return end
	}
	if end = endUnderOffsetOf(change); end.Before(change) {
		return change.Add(-time.Second)
	}
	return end
}
