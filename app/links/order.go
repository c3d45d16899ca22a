package links

import (
	"encoding/base64"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"terse/internal/fault"
	"terse/internal/text"
)

// Order is a way to sort links. Its zero value means Newest.
type Order string

// The orders of a list.
const (
	Newest      Order = "newest"
	Oldest      Order = "oldest"
	MostClicked Order = "clicks"
	ByCode      Order = "code"
)

const clicksOf = `coalesce((SELECT clicks FROM click_totals WHERE link_id = l.id), 0)`

var errBadCursor = fault.New(fault.Invalid, "The cursor must be the next_cursor of an earlier page, with the same sort.").On("cursor")

// cursor marks the place after a link: its id and, where the order is not by id, its value.
func (o Order) cursor(last *Link) string {
	id := strconv.FormatInt(last.ID, 36)
	switch o {
	case MostClicked:
		return id + "." + strconv.FormatInt(last.Clicks, 10)
	case ByCode:
		return id + "." + base64.RawURLEncoding.EncodeToString([]byte(last.Code))
	default:
		return id
	}
}

// from sorts the links, and keeps those after the cursor. Backward, it keeps those before it, the nearest first.
func (o Order) from(links *gorm.DB, cursor string, backward bool) (*gorm.DB, error) {
	idText, valueText, hasValue := strings.Cut(cursor, ".")
	id, err := strconv.ParseInt(idText, 36, 64)
	valid := err == nil && hasValue == (o == MostClicked || o == ByCode)
	direction, beyond := "", ">"
	if falling := o != Oldest && o != ByCode; falling != backward {
		direction, beyond = " DESC", "<"
	}
	order, after := "l.id"+direction, gorm.Expr("l.id "+beyond+" ?", id)
	switch o {
	case "", Newest, Oldest:
	case MostClicked:
		clicks, err := strconv.ParseInt(valueText, 10, 64)
		order, after = clicksOf+direction+", "+order, gorm.Expr("("+clicksOf+", l.id) "+beyond+" (?, ?)", clicks, id)
		valid = valid && err == nil
	case ByCode:
		code, err := base64.RawURLEncoding.DecodeString(valueText)
		order, after = "lower(l.code)"+direction+", "+order, gorm.Expr("(lower(l.code), l.id) "+beyond+" (lower(?), ?)", string(code), id)
		valid = valid && err == nil && text.IsLine(string(code))
	default:
		return nil, fault.New(fault.Invalid, "The sort must be newest, oldest, clicks or code, not %.40q.", o).On("sort")
	}
	switch {
	case cursor == "":
		return links.Order(order), nil
	case valid:
		return links.Where(after).Order(order), nil
	default:
		return nil, errBadCursor
	}
}
