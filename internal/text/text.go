// Package text accepts the free text that people type. It refuses what could break a log line, a
// header or a PostgreSQL statement.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"terse/internal/fault"
)

var layout = strings.NewReplacer("\n", " ", "\t", " ")

// IsLine reports whether text is UTF-8 with no control character.
func IsLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// Flatten makes one line of any text, with single spaces between its words.
func Flatten(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Fit is Flatten, cut to so many characters. It mends a label that nobody is there to correct.
func Fit(text string, most int) string { return fmt.Sprintf("%.*s", most, Flatten(text)) }

// Line returns one trimmed line of at most so many characters. Its faults blame the field, and begin with the label, such as "A title".
func Line(field, label, typed string, most int) (string, error) {
	line := strings.TrimSpace(typed)
	if !IsLine(line) {
		return "", fault.New(fault.Invalid, "%s must be one line of UTF-8 text, with no control characters.", label).On(field)
	}
	return within(field, label, line, most)
}

// Lines is Line for text that may have line breaks and tabs.
func Lines(field, label, typed string, most int) (string, error) {
	text := strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	if !IsLine(layout.Replace(text)) {
		return "", fault.New(fault.Invalid, "%s must be UTF-8 text, with no control characters but line breaks and tabs.", label).On(field)
	}
	return within(field, label, text, most)
}

func within(field, label, text string, most int) (string, error) {
	if length := utf8.RuneCountInString(text); length > most {
		return "", fault.New(fault.Invalid, "%s has %d characters at most, and this one has %d.", label, most, length).On(field)
	}
	return text, nil
}
