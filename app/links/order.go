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

// cursor marks the position after a link: its id and, where the order is not by id, its value.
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

// position is a point in a sorted list, and the way to read from it.
type position struct {
	order   Order
	falling bool
	// id and value are those of the link before the point. They are nil at the start.
	id    *int64
	value any
}

// at is the position after a cursor. Backward, it leads to the links before that, the nearest first.
func (o Order) at(cursor string, backward bool) (position, error) {
	idText, valueText, hasValue := strings.Cut(cursor, ".")
	id, err := strconv.ParseInt(idText, 36, 64)
	start := position{order: o, falling: (o != Oldest && o != ByCode) != backward}
	after, valid := start, err == nil && hasValue != start.byID()
	switch after.id = &id; o {
	case "", Newest, Oldest:
	case MostClicked:
		clicks, err := strconv.ParseUint(valueText, 10, 63)
		after.value, valid = int64(clicks), valid && err == nil
	case ByCode:
		code, err := base64.RawURLEncoding.DecodeString(valueText)
		after.value, valid = string(code), valid && err == nil && text.IsLine(string(code))
	default:
		return start, fault.New(fault.Invalid, "The sort must be newest, oldest, clicks or code, not %.40q.", o).On("sort")
	}
	switch {
	case cursor == "":
		return start, nil
	case valid:
		return after, nil
	default:
		return start, errBadCursor
	}
}

func (p position) byID() bool { return p.order != MostClicked && p.order != ByCode }

func (p position) direction() string {
	if p.falling {
		return " DESC"
	}
	return ""
}

// beyond compares a later value with an earlier one.
func (p position) beyond() string {
	if p.falling {
		return "<"
	}
	return ">"
}

// sorting follows ORDER BY.
func (p position) sorting() string {
	switch byID := "l.id" + p.direction(); p.order {
	case MostClicked:
		return clicksOf + p.direction() + ", " + byID
	case ByCode:
		return "lower(l.code)" + p.direction() + ", " + byID
	default:
		return byID
	}
}

// onward sorts the links, and keeps those beyond the position.
func (p position) onward(links *gorm.DB) *gorm.DB {
	switch links = links.Order(p.sorting()); {
	case p.id == nil:
		return links
	case p.order == MostClicked:
		return links.Where("("+clicksOf+", l.id) "+p.beyond()+" (?, ?)", p.value, *p.id)
	case p.order == ByCode:
		return links.Where("(lower(l.code), l.id) "+p.beyond()+" (lower(?), ?)", p.value, *p.id)
	default:
		return links.Where("l.id "+p.beyond()+" ?", *p.id)
	}
}
