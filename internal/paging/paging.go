// Package paging searches and pages a table, newest row first.
package paging

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"

	"terse/internal/fault"
	"terse/internal/text"
)

const (
	defaultSize = 50
	maxSize     = 200
	maxText     = 500
)

var likeEscapes = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// Window says which page to read. The zero value is the first, at the usual size.
type Window struct {
	Limit  int
	Cursor string
}

// ErrCursor refuses a cursor that no page gave.
var ErrCursor = fault.New(fault.Invalid, "The cursor must be the next_cursor of an earlier page.").On("cursor")

// Size is the most rows that the page has.
func (w Window) Size() (int, error) {
	size := cmp.Or(w.Limit, defaultSize)
	if size < 1 || size > maxSize {
		return 0, fault.New(fault.Invalid, "The limit must be from 1 to %d.", maxSize).On("limit")
	}
	return size, nil
}

// Page is some rows. NextCursor is empty on the last page.
type Page[T any] struct {
	Items      []T
	NextCursor string
}

// Read returns a page of the query's rows, by falling id.
func Read[T any](query *gorm.DB, idColumn string, window Window, idOf func(T) int64) (page Page[T], err error) {
	size, err := window.Size()
	if err != nil {
		return page, err
	}
	if window.Cursor != "" {
		lastID, err := strconv.ParseInt(window.Cursor, 36, 64)
		if err != nil {
			return page, ErrCursor
		}
		query = query.Where(idColumn+" < ?", lastID)
	}
	err = query.Order(idColumn + " DESC").Limit(size + 1).Find(&page.Items).Error
	if len(page.Items) > size {
		page.Items, page.NextCursor = page.Items[:size], strconv.FormatInt(idOf(page.Items[size-1]), 36)
	}
	return page, err
}

// CheckText refuses a search or a filter that no row could match, and that PostgreSQL would not take.
func CheckText(field, value string) error {
	if !text.IsLine(value) || utf8.RuneCountInString(value) > maxText {
		return fault.New(fault.Invalid, "A search or a filter must be one line of text, of at most %d characters.", maxText).On(field)
	}
	return nil
}

// Part is the LIKE pattern, with \ as its escape, for the values that hold the text.
func Part(text string) string { return "%" + likeEscapes.Replace(text) + "%" }

// Prefix is Part for the values that begin with the text.
func Prefix(text string) string { return likeEscapes.Replace(text) + "%" }

// Containing keeps the rows in which one of the columns holds the text, in either case.
func Containing(query *gorm.DB, text string, columns ...string) *gorm.DB {
	if text = strings.TrimSpace(text); text == "" {
		return query
	}
	conditions, patterns := make([]string, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		conditions[i], patterns[i] = `lower(`+column+`) LIKE lower(?) ESCAPE '\'`, Part(text)
	}
	return query.Where(strings.Join(conditions, " OR "), patterns...)
}
