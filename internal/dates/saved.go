package dates

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"terse/internal/fault"
)

// Saved is a date from a file.
type Saved struct {
	// Start and End are the first and last second of a day, or both the same if a time was given.
	Start, End time.Time
}

var (
	timeOfDay = regexp.MustCompile(`(?i)[T\s\p{Zs},]+(\d\d?:\d\d)(:\d\d(?:\.\d+)?)?` +
		`[\s\p{Zs}]*([AP]M)?\s*(Z|UTC|GMT)?\s*(?:([+-]\d\d):?(\d\d)?)?$`)
	twoWayDate  = regexp.MustCompile(`^(\d\d?)[/. -]+(\d\d?)[/. -]+\d{4}\b`)
	serialShape = regexp.MustCompile(`^\d{5}(\.\d+)?$`)
	// Ten digits count the seconds from 1970 to a day in 2001 to 2286, and thirteen the milliseconds.
	unixShape = regexp.MustCompile(`^([1-9]\d{9})(?:(\d{3})|\.\d+)?$`)
)

// ParseSaved is ParseExpiry for what programs and spreadsheets write: any date may have a time after
// it, fractions of a second are kept, a number such as 46022 counts days as spreadsheets do, and a long one is Unix time.
func ParseSaved(text string, zone *time.Location, order string) (saved Saved, err error) {
	if saved, err = parseSaved(text, zone, order); err != nil {
		return Saved{}, err
	}
	saved = Saved{Start: saved.Start.UTC().Truncate(time.Microsecond), End: saved.End.UTC().Truncate(time.Microsecond)}
	if saved.Start.Year() < 1000 || saved.End.Year() > 9999 {
		return Saved{}, errYears
	}
	return saved, nil
}

func parseSaved(text string, zone *time.Location, order string) (Saved, error) {
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return Saved{at, at}, nil
	}
	if parts := unixShape.FindStringSubmatch(text); parts != nil {
		milliseconds, _ := strconv.ParseInt(parts[1]+cmp.Or(parts[2], "000"), 10, 64)
		return Saved{time.UnixMilli(milliseconds), time.UnixMilli(milliseconds)}, nil
	}
	if serialShape.MatchString(text) {
		text = spellSerial(text)
	}
	clock := timeOfDay.FindStringSubmatch(text)
	if clock == nil {
		day, err := parseDay(text, order)
		return Saved{lastSecond(day.AddDate(0, 0, -1), zone).Add(time.Second), lastSecond(day, zone)}, err
	}
	day, err := parseDay(strings.TrimSuffix(text, clock[0]), order)
	if err != nil {
		return Saved{}, err
	}
	layout, spelled := "2006-01-02 15:04:05", day.Format("2006-01-02 ")+clock[1]+cmp.Or(clock[2], ":00")
	if clock[3] != "" {
		layout, spelled = "2006-01-02 3:04:05PM", spelled+strings.ToUpper(clock[3])
	}
	if clock[4] != "" || clock[5] != "" {
		layout, spelled = layout+" -0700", spelled+" "+cmp.Or(clock[5], "+00")+cmp.Or(clock[6], "00")
	}
	at, err := time.ParseInLocation(layout, spelled, zone)
	if err != nil {
		return Saved{}, fault.New(fault.Invalid, "There is no such date and time as %.40s.", text)
	}
	return Saved{at, at}, nil
}

func spellSerial(text string) string {
	days, _ := strconv.ParseFloat(text, 64)
	at := time.Date(1899, time.December, 30, 0, 0, int(days*24*60*60+0.5), 0, time.UTC)
	if days != float64(int(days)) {
		return at.Format(time.DateTime)
	}
	return at.Format(time.DateOnly)
}

// Orders says in which orders a date such as 1/10/2028 can be read. Neither holds for other
// text, or for a date such as 3/3/2028 that reads the same both ways.
func Orders(text string) (dayFirst, monthFirst bool) {
	if text == "" || text[0] > '9' {
		return false, false
	}
	parts := twoWayDate.FindStringSubmatch(text)
	if parts == nil {
		return false, false
	}
	first, _ := strconv.Atoi(parts[1])
	second, _ := strconv.Atoi(parts[2])
	if first == second || min(first, second) < 1 || max(first, second) > 31 {
		return false, false
	}
	return second <= 12, first <= 12
}
