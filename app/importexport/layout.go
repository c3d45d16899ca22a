package importexport

import (
	"cmp"
	"fmt"
	"slices"

	"terse/internal/dates"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
)

// The names of the inputs, which faults blame and forms reuse.
const (
	FieldFile      = "file"
	FieldDateOrder = "date_order"
)

// Layout says how an import's rows are read.
type Layout struct {
	Columns []Column
	// Clicks says that the file is YOURLS's click log, and holds no links.
	Clicks bool `json:",omitempty"`
	// Sheet is set for a workbook.
	Sheet string `json:",omitempty"`
	// HeadingRow is 0 if there are no headings.
	HeadingRow int
	// Delimited says that a row with more cells than Columns was split in the wrong place.
	Delimited bool
	// DateOrder settles the columns whose own dates do not.
	DateOrder string
	// Zone is where the dates that name none are.
	Zone string
	// Findings are the Notes that the file itself gave cause for.
	Findings []string `json:",omitempty"`
	// MovedFrom lists the hosts of imported links that the workspace does not have.
	MovedFrom []string `json:",omitempty"`
}

// Column is a column with what its dates have shown. Every column is watched, since any may turn out to hold dates.
type Column struct {
	Heading string
	Field   Field
	// DayFirst and MonthFirst say that some date can be read only that way.
	DayFirst, MonthFirst bool
	// Unclear is the first date that can be read both ways.
	Unclear    string
	UnclearRow int
	// Linked says that some cell has a hyperlink.
	Linked bool `json:",omitempty"`
}

// Name is a column's heading, or else its number.
func (l Layout) Name(column int) string {
	return cmp.Or(l.Columns[column].Heading, fmt.Sprint("Column ", column+1))
}

// Unread names the columns that the import leaves out.
func (l Layout) Unread() []string {
	names := []string{}
	for i, column := range l.Columns {
		if column.Field == "" && !l.Clicks {
			names = append(names, l.Name(i))
		}
	}
	return names
}

func (l Layout) find(field Field) int {
	return slices.IndexFunc(l.Columns, func(column Column) bool { return column.Field == field })
}

// watch learns from a row. In a workbook, any row may reach into a column that those above it did not.
func (l *Layout) watch(row spreadsheet.Row) {
	for !l.Delimited && len(l.Columns) < len(row.Cells) {
		l.Columns = append(l.Columns, Column{})
	}
	for i := range l.Columns {
		column := &l.Columns[i]
		column.Linked = column.Linked || row.Links[i] != ""
		switch dayFirst, monthFirst := dates.Orders(row.Cell(i)); {
		case dayFirst != monthFirst:
			column.DayFirst, column.MonthFirst = column.DayFirst || dayFirst, column.MonthFirst || monthFirst
		case dayFirst && column.Unclear == "":
			column.Unclear, column.UnclearRow = fmt.Sprintf("%.40s", row.Cell(i)), row.Number
		}
	}
}

// order is empty if the column's dates show no order, or both.
func (c Column) order() string {
	switch {
	case c.DayFirst == c.MonthFirst:
		return ""
	case c.DayFirst:
		return "dmy"
	default:
		return "mdy"
	}
}

// Doubt returns the first column whose dates need DateOrder, or -1.
func (l Layout) Doubt() int {
	return slices.IndexFunc(l.Columns, func(c Column) bool { return c.Field.holdsDates() && c.Unclear != "" && c.order() == "" })
}

// Check says what must be settled before the import can start.
func (l Layout) Check() error {
	if l.find(URL) < 0 && !l.Clicks {
		return fault.New(fault.Invalid,
			"No column is known to hold the destinations. Give that column the heading “url”, or choose it in the dashboard’s preview.")
	}
	for i, column := range l.Columns {
		if first := l.find(column.Field); column.Field != "" && first != i {
			return fault.New(fault.Invalid, "“%s” and “%s” are both read as “%s”. Change one of them.",
				l.Name(first), l.Name(i), column.Field.Label())
		}
	}
	if i := l.Doubt(); i >= 0 && l.DateOrder == "" {
		return fault.New(fault.Invalid, "The dates under “%s” could have the day or the month first, as with %s in row %d.",
			l.Name(i), l.Columns[i].Unclear, l.Columns[i].UnclearRow).On(FieldDateOrder)
	}
	return nil
}

func checkDateOrder(order string) error {
	if order != "" && order != "dmy" && order != "mdy" {
		return fault.New(fault.Invalid, "The order of dates must be dmy or mdy.").On(FieldDateOrder)
	}
	return nil
}
