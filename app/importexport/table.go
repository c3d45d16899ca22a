package importexport

import (
	"bufio"
	"context"
	"io"
	"regexp"

	"terse/internal/fault"
	"terse/internal/spreadsheet"
)

var (
	errNoRows  = fault.New(fault.Invalid, "The file has no rows of links.")
	errSQLDump = fault.New(fault.Invalid, "This is an SQL dump. Export the table of links as CSV instead, with the names of its "+
		"columns in the first row. In phpMyAdmin, open the table, choose Export, and set the format to CSV.")
)

// sqlDump begins with a dumping tool's name or with a statement, after any comments.
var sqlDump = regexp.MustCompile(`(?i)^(\s*(--.*|/\*(?s:.*?)\*/;?))*\s*(-- .*\b(dump|adminer)\b|` +
	`(insert\s+(ignore\s+)?into|(create|drop)\s+(table|database)|` +
	`begin\s+transaction|pragma\s+\w+|set\s+(names|sql_mode|statement_timeout))\b)`)

var wrappedJSON = regexp.MustCompile(`^(\s*(//|#|\x60{3}).*\n)+\s*[\[{]\s*[{"]`)

// table is one way to read a file: one of its sheets, or its text with one separator.
type table struct {
	rows   spreadsheet.Rows
	layout Layout
	// fit is higher the surer it is that this is the right way.
	fit int
	// inAddresses says that the separator is one that addresses hold too.
	inAddresses bool
	empty       bool
}

// interruptible ends whatever reads a file once its context has ended.
type interruptible struct {
	io.ReaderAt
	err func() error
}

func (i interruptible) ReadAt(into []byte, offset int64) (int, error) {
	if err := i.err(); err != nil {
		return 0, err
	}
	return i.ReaderAt.ReadAt(into, offset)
}

// readTable finds the table of links in a file, and hands each row beneath its headings to take.
func readTable(ctx context.Context, file *io.SectionReader, take func(spreadsheet.Row) error) (layout Layout, err error) {
	file = io.NewSectionReader(interruptible{file, ctx.Err}, 0, file.Size())
	start, _ := bufio.NewReader(spreadsheet.Decode(file)).Peek(4096) // A shorter file gives what it has.
	switch {
	case spreadsheet.IsWorkbook(file):
		layout, err = readWorkbook(ctx, file, take)
	case jsonStart.Match(start):
		layout, err = readJSON(file, take)
	case wrappedJSON.Match(start):
		err = fault.New(fault.Invalid, "The JSON has a comment or a code fence before it. Remove that.")
	case sqlDump.Match(start):
		err = errSQLDump
	default:
		layout, err = readText(file, take)
	}
	if ctx.Err() != nil { // A file that was cut off only seems damaged.
		return Layout{}, context.Cause(ctx)
	}
	return layout, err
}

func readText(file *io.SectionReader, take func(spreadsheet.Row) error) (Layout, error) {
	var candidates []*table
	for _, separator := range []rune{spreadsheet.WholeLines, '\t', ';', ','} {
		rows := spreadsheet.Text(file, separator)
		candidates = append(candidates, &table{rows: rows, layout: Layout{Delimited: true}, inAddresses: separator != '\t'})
	}
	best, err := choose(candidates)
	if err != nil {
		return Layout{}, err
	}
	return best.read(take)
}

func readWorkbook(ctx context.Context, file *io.SectionReader, take func(spreadsheet.Row) error) (Layout, error) {
	book, err := spreadsheet.OpenWorkbook(file)
	if err != nil {
		return Layout{}, err
	}
	defer book.Close()
	var candidates []*table
	var others, hidden []string
	for _, one := range book.Sheets {
		if one.Hidden {
			hidden = addName(hidden, one.Name)
		} else {
			candidates = append(candidates, &table{rows: book.Rows(ctx, one), layout: Layout{Sheet: one.Name}})
		}
	}
	best, err := choose(candidates)
	if err != nil {
		return Layout{}, err
	}
	for _, other := range candidates {
		if other != best && !other.empty {
			others = addName(others, other.layout.Sheet)
		}
	}
	if len(others) > 0 {
		best.layout.note("Only the sheet “%s” was read, and not %s. To import another, save it as a file of its own.",
			best.layout.Sheet, quoted(others))
	}
	if len(hidden) > 0 {
		best.layout.note("Hidden sheets were left out: %s.", quoted(hidden))
	}
	return best.read(take)
}

// choose passes over a candidate that cannot be read, such as a chart's sheet, as long as another holds links.
func choose(candidates []*table) (best *table, err error) {
	for _, candidate := range candidates {
		if unreadable := candidate.examine(); unreadable != nil {
			err = unreadable
		} else if best == nil || candidate.fit > best.fit || (best.empty && candidate.fit == best.fit) {
			best = candidate
		}
	}
	if err != nil && (best == nil || best.fit == 0) {
		return nil, err
	}
	return best, nil
}

func (t *table) read(take func(spreadsheet.Row) error) (Layout, error) {
	in := intake{layout: t.layout, take: take}
	for row, err := range t.rows {
		if err == nil && row.Number > t.layout.HeadingRow {
			err = in.accept(row)
		}
		if err != nil {
			return Layout{}, err
		}
	}
	return in.finish()
}

// intake holds a file's rows to the limits, and completes its layout from them.
type intake struct {
	layout      Layout
	take        func(spreadsheet.Row) error
	count, size int
	// log is nil unless the file is a click log.
	log *clickLog
}

func (in *intake) accept(row spreadsheet.Row) error {
	// A workbook can use one long text in every cell, so its own size says little.
	in.size += row.Size() + max(len(row.Cells)-1, 0)
	if in.count++; in.count > MaxRows {
		return fault.New(fault.TooLarge, "The file has more rows than the limit of 200,000. Split it into smaller files.")
	} else if in.size > MaxBytes {
		return fault.New(fault.TooLarge, "The cells hold more text than the limit of 50 MiB. Split the file into smaller ones.")
	}
	if in.count == 1 {
		in.log = newClickLog(in.layout)
	}
	if in.log != nil {
		row = in.log.reduce(row)
		in.log.stored.watch(row)
	} else {
		in.layout.watch(row)
	}
	return in.take(row)
}

func (in *intake) finish() (Layout, error) {
	if in.count == 0 {
		return Layout{}, errNoRows
	}
	if in.log != nil {
		return in.log.layout(in.layout.Findings), nil
	}
	return in.layout, nil
}
