package links

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/fault"
	"terse/app/slugs"
	"terse/models"
)

// The limits of a link's labels, in characters.
const (
	MaxTitle = 300
	MaxNotes = 2000
	MaxTag   = 50
	MaxTags  = 20
)

func parseDestination(typed string) (destination.URL, error) {
	url, err := destination.Parse(typed)
	return url, fault.Blame(FieldLongURL, err)
}

func setDestination(link *models.Link, url destination.URL, checkedAt time.Time) {
	target := blocks.TargetOf(url)
	link.Destination, link.Site, link.MatchKey, link.CheckedAt = url.Text, target.Site, target.Key, checkedAt
}

func parseAlias(typed string) (string, error) {
	alias, err := slugs.ParseAlias(typed)
	return alias, fault.Blame(FieldAlias, err)
}

// blameAlias leaves slugs.ErrCodeTaken as it is, for the caller to try another code.
func blameAlias(link *models.Link, err error) error {
	if !link.Aliased {
		return err
	}
	return fault.Blame(FieldAlias, err)
}

func plainLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// parseLine accepts one line of text.
func parseLine(field, label, typed string, most int) (string, error) {
	line := strings.TrimSpace(typed)
	if !plainLine(line) {
		return "", fault.New(fault.Invalid, "%s must be one line of UTF-8 text, with no control characters.", label).On(field)
	}
	if length := utf8.RuneCountInString(line); length > most {
		return "", fault.New(fault.Invalid, "%s has %d characters at most, and this one has %d.", label, most, length).On(field)
	}
	return line, nil
}

func parseTitle(typed string) (string, error) {
	return parseLine(FieldTitle, "A title", typed, MaxTitle)
}

var layout = strings.NewReplacer("\n", " ", "\t", " ")

func parseNotes(typed string) (string, error) {
	notes := strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	if !plainLine(layout.Replace(notes)) {
		return "", fault.New(fault.Invalid, "Notes must be UTF-8 text, with no control characters but line breaks and tabs.").On(FieldNotes)
	}
	if length := utf8.RuneCountInString(notes); length > MaxNotes {
		return "", fault.New(fault.Invalid, "Notes have %d characters at most, and these have %d.", MaxNotes, length).On(FieldNotes)
	}
	return notes, nil
}

func labels(link *models.Link, tags []string) string {
	return slugs.Fold(strings.Join(append([]string{link.Code, link.Title}, tags...), "\n"))
}
