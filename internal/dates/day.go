package dates

import (
	"regexp"
	"strings"
	"time"

	"terse/internal/fault"
)

var (
	separators = regexp.MustCompile(`[\s\p{Zs}/.,-]+`)
	ordinal    = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
	shortYear  = regexp.MustCompile(`^\d\d? (\d\d?|[a-z]+) \d\d$|^[a-z]+ \d\d? \d\d$`)
	dateShape  = regexp.MustCompile(`^(\d{4} \w+ \d\d?|\d\d? \w+ \d{4}|[a-z]+ \d\d? \d{4})$`)

	clearLayouts = []string{
		"2006 1 2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2006 January 2",
	}
)

// parseDay returns midnight UTC on the day that text names.
func parseDay(text, order string) (time.Time, error) {
	words := ordinal.ReplaceAllString(strings.ToLower(text), "$1")
	words = strings.TrimRight(separators.ReplaceAllString(words, " "), " ")
	words = strings.Replace(words, "sept ", "sep ", 1)

	for _, layout := range clearLayouts {
		if day, err := time.Parse(layout, words); err == nil {
			return day, nil
		}
	}

	dayFirst, dayFirstErr := time.Parse("2 1 2006", words)
	monthFirst, monthFirstErr := time.Parse("1 2 2006", words)
	switch {
	case dayFirstErr == nil && monthFirstErr == nil:
		return choose(text, dayFirst, monthFirst, order)
	case dayFirstErr == nil:
		return dayFirst, nil
	case monthFirstErr == nil:
		return monthFirst, nil
	case shortYear.MatchString(words):
		return time.Time{}, fault.New(fault.Invalid, "Write the year with four digits, as in 2028-10-25.")
	case dateShape.MatchString(words):
		return time.Time{}, fault.New(fault.Invalid, "There is no such date as %.40s.", text)
	}
	return time.Time{}, fault.New(fault.Invalid,
		"%.40q is not a date. Write one such as 2028-10-25, or a time such as 2028-10-25T18:00:00Z.", text)
}

func choose(text string, dayFirst, monthFirst time.Time, order string) (time.Time, error) {
	switch {
	case order == "dmy" || dayFirst.Equal(monthFirst):
		return dayFirst, nil
	case order == "mdy":
		return monthFirst, nil
	}
	return time.Time{}, fault.New(fault.Invalid, "%.40s could mean %s or %s. Write %s or %s.", text,
		dayFirst.Format(LongDate), monthFirst.Format(LongDate),
		dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
}
