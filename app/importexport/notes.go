package importexport

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"terse/app/links"
)

// namesListed keeps a sentence short. Past it, the last name stands for the rest.
const namesListed = 20

func addName(names []string, name string) []string {
	switch name = fmt.Sprintf("%.100s", name); {
	case len(names) > namesListed || slices.Contains(names, name):
		return names
	case len(names) == namesListed:
		return append(names, "…")
	}
	return append(names, name)
}

func quoted(names []string) string {
	marked := make([]string, len(names))
	for i, name := range names {
		marked[i] = "“" + name + "”"
	}
	return english.WordSeries(marked, "and")
}

func (l *Layout) note(format string, args ...any) {
	l.Findings = append(l.Findings, fmt.Sprintf(format, args...))
}

// noteMoves reports whether it found a host that it did not know of.
func (l *Layout) noteMoves(results []links.ImportResult) bool {
	known := len(l.MovedFrom)
	for _, result := range results {
		for _, host := range result.MovedFrom {
			l.MovedFrom = addName(l.MovedFrom, host)
		}
	}
	return len(l.MovedFrom) > known
}

// Notes are sentences on what the import leaves out or assumes, apart from its Unread columns and its rows' own remarks.
func (l Layout) Notes() []string {
	notes := append([]string{}, l.Findings...)
	if l.Clicks {
		notes = append(notes, "This is YOURLS’s click log. Its times are read as UTC. Its addresses and user agents are not kept.")
	}
	if i := l.find(Alias); i >= 0 && l.Columns[i].Heading == "" {
		notes = append(notes, fmt.Sprintf("Column %d has no heading, and was read as the links’ names.", i+1))
	}
	if l.shlinkForwards() {
		notes = append(notes, "These links pass a visitor’s query on to their destination, as Shlink’s do unless that is turned off.")
	}
	var linked []string
	for i, column := range l.Columns {
		if column.Linked && column.Field != "" && !column.Field.holdsAddresses() {
			linked = addName(linked, l.Name(i))
		}
	}
	if len(linked) > 0 {
		notes = append(notes, "Under "+quoted(linked)+", the text was read and its hyperlinks were left out.")
	}
	if len(l.MovedFrom) > 0 {
		notes = append(notes, "This workspace does not have "+english.WordSeries(l.MovedFrom, "or")+
			", so links from there keep their names on another domain.")
	}
	return notes
}
