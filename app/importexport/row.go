package importexport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"terse/app/links"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
	"terse/models"
)

// rowReader reads the rows of one layout.
type rowReader struct {
	layout   Layout
	columns  map[Field]int
	zone     *time.Location
	cautions []caution
	// forwardsQuery holds for every row.
	forwardsQuery bool
}

func newRowReader(layout Layout) (*rowReader, error) {
	zone, err := dates.Zone(layout.Zone)
	reader := &rowReader{
		layout: layout, columns: map[Field]int{}, zone: zone, cautions: layout.cautions(), forwardsQuery: layout.shlinkForwards(),
	}
	for i, column := range slices.Backward(layout.Columns) {
		reader.columns[column.Field] = i
	}
	return reader, err
}

// reading is one row on its way to a link. What decides where visitors go must be read exactly, or the
// row is refused. What only describes the link is mended, since a short link in print matters more.
type reading struct {
	*rowReader
	row spreadsheet.Row
	// own says that the row is from Terse's own export.
	own     bool
	changes []string
	// refusal is the first.
	refusal error
}

// read returns a fault if the row must be skipped, and otherwise sentences on what it had to mend.
func (reader *rowReader) read(row spreadsheet.Row) (request links.ImportRequest, changes []string, err error) {
	r := &reading{rowReader: reader, row: row}
	r.own, request.Zone = r.fromTerse(), r.zone
	r.checkShape()
	if request.LongURL = r.destination(); request.LongURL == "" {
		r.refuse("It has no destination.")
	}
	r.readNames(&request)
	request.Title, request.Notes, request.Tags = r.title(), r.notes(), r.tags()
	r.readEnd(&request)
	request.Controls = r.controls()
	r.readKind(&request)
	r.readStatus(&request)
	if created, err := r.date(Created); err != nil {
		r.mend("Its creation date was left out. %s", err)
	} else {
		request.CreatedAt = created.Start
	}
	var counted bool
	if request.Clicks, counted = parseCount(r.cell(Clicks)); !counted {
		r.mend("Its earlier clicks were left out, since %.40q is not a count.", r.cell(Clicks))
	}
	r.readUsedClicks(&request)
	r.warnOfUnread()
	return request, r.changes, r.refusal
}

// readAll gives a remark for each row, and a request for each that is not skipped.
func (reader *rowReader) readAll(rows []spreadsheet.Row) (requests []links.ImportRequest, remarks []Remark) {
	for _, row := range rows {
		request, changes, refusal := reader.read(row)
		if refusal != nil {
			remarks = append(remarks, Remark{Row: row, Outcome: Skipped, Reason: refusal.Error()})
		} else {
			requests, remarks = append(requests, request), append(remarks, Remark{Row: row, Reason: strings.Join(changes, " ")})
		}
	}
	return requests, remarks
}

func (r *reading) written(field Field) string {
	if column, mapped := r.columns[field]; mapped {
		return r.row.Cell(column)
	}
	return ""
}

// cell is empty for a database's NULL. In Terse's own export that is text like any other.
func (r *reading) cell(field Field) string {
	if !r.own && slices.Contains(r.row.Nulls, r.columns[field]) {
		return ""
	}
	return r.written(field)
}

func (r *reading) refuse(format string, args ...any) {
	if r.refusal == nil {
		r.refusal = fault.New(fault.Invalid, format, args...)
	}
}

func (r *reading) refuseCell(field Field, wanted string) {
	r.refuse("Under “%s”, %.40q is not %s.", r.layout.Name(r.columns[field]), r.cell(field), wanted)
}

func (r *reading) mend(format string, args ...any) {
	r.changes = append(r.changes, fmt.Sprintf(format, args...))
}

func (r *reading) checkShape() {
	width := len(r.layout.Columns)
	switch {
	case r.row.Broken:
		r.refuse("A quotation mark in this row is not closed, or has text after it.")
	case len(r.row.Cells) > spreadsheet.MaxColumns:
		r.refuse("The row is wider than the limit of %d columns.", spreadsheet.MaxColumns)
	case r.layout.Delimited && len(r.row.Cells) > width && strings.Join(r.row.Cells[width:], "") != "":
		r.refuse("The row has %d cells, and the table %d columns. Put quotation marks around a cell that holds the separator.",
			len(r.row.Cells), width)
	case r.status() == "deleted" || r.flag(Deleted):
		r.refuse("It is marked as deleted.")
	}
	// Database clients separate cells by tabs and quote nothing, so a title that begins with a quotation mark opens a quoted cell.
	if r.layout.Delimited && !r.own && width > 1 && slices.ContainsFunc(r.row.Cells, func(cell string) bool {
		return strings.Contains(cell, "\n") && strings.Count(cell, "\t") >= width-1
	}) {
		r.mend("One of its cells seems to hold the rows after it, which were not imported. Look for a stray quotation mark.")
	}
}

func (r *reading) date(field Field) (dates.Saved, error) {
	text := r.cell(field)
	// Databases and APIs write no date as 0, or as MySQL's day of zeros.
	if strings.Trim(text, "0-: ") == "" || isOneOf(text, "never", "null") {
		return dates.Saved{}, nil
	}
	return dates.ParseSaved(text, r.zone, cmp.Or(r.layout.Columns[r.columns[field]].order(), r.layout.DateOrder))
}

func (r *reading) exactDate(field Field) dates.Saved {
	date, err := r.date(field)
	if err != nil {
		r.refuse("Under “%s”: %s", r.layout.Name(r.columns[field]), err)
	}
	return date
}

func (r *reading) exactCount(field Field) int64 {
	count, counted := parseCount(r.cell(field))
	if !counted {
		r.refuseCell(field, "a count")
	}
	return count
}

func saysYes(cell string) bool { return isOneOf(cell, "yes", "true", "t", "1") }

func saysNo(cell string) bool { return isOneOf(cell, "no", "false", "f", "0") }

func isOneOf(cell string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(norm.NFKC.String(cell)))
}

func (r *reading) flag(field Field) bool {
	cell := r.cell(field)
	if cell != "" && !saysYes(cell) && !saysNo(cell) {
		r.refuseCell(field, "yes or no")
	}
	return saysYes(cell)
}

// list reads JSON strictly: a rule that lost a misspelt condition would take every visitor.
func list[T any](r *reading, field Field) *[]T {
	var items []T
	if text := r.cell(field); text != "" {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&items) != nil || !exhausted(decoder) {
			r.refuseCell(field, "a list in JSON, as Terse exports it")
		}
	}
	return &items
}

const passwordLeftOut = "It has a password, which the file does not hold. Make this link by hand, with a new one."

func (r *reading) controls() links.Controls {
	controls := links.Controls{
		Fallback: new(r.address(Fallback)), ForwardQuery: new(r.forwardsQuery || r.flag(ForwardQuery)),
		MaxClicks: new(r.exactCount(MaxClicks)), Rules: list[models.Rule](r, Rules), Split: list[models.Share](r, Split),
		TrackConversions: new(r.flag(TrackConversions)), PasswordHash: new(r.cell(PasswordHash)),
	}
	switch hash := *controls.PasswordHash; {
	case hash == withheld:
		r.refuse("It has a password, which this export left out. Have an owner or an editor export it.")
	case saysNo(hash):
		*controls.PasswordHash = ""
	case saysYes(hash):
		r.refuse(passwordLeftOut)
	}
	if r.flag(HasPassword) && *controls.PasswordHash == "" {
		r.refuse(passwordLeftOut)
	}
	if start := r.exactDate(Starts).Start; !start.IsZero() {
		controls.StartsAt = new(start.Format(time.RFC3339))
	}
	return controls
}
