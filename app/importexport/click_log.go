package importexport

import (
	"hash/maphash"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"terse/app/clicks"
	"terse/app/visitor"
	"terse/internal/spreadsheet"
	"terse/internal/text"
)

// logHeadings are the columns of the table yourls_log, in its order. A log is known by the first three.
var logHeadings = []string{"click_id", "click_time", "shorturl", "referrer", "user_agent", "ip_address", "country_code"}

// The places in logHeadings. A stored row has the first three, and then its visitor and the names of its Profile.
const (
	logID = iota
	logTime
	logKeyword
	logReferrer
	logAgent
	logAddress
	logCountry

	storedVisitor = logKeyword + 1
	storedProfile = storedVisitor + 1
)

// botVisitor is in place of a visitor's number.
const botVisitor = "bot"

var (
	logNumber = regexp.MustCompile(`^[1-9]\d{0,17}$`)
	logMoment = regexp.MustCompile(`^\d+[-/.]\d+[-/.]\d+[ T]\d+:\d+`)
)

// logColumns gives the column of each of logHeadings, or -1. It is nil for any other table.
func logColumns(headings []string) []int {
	columns := make([]int, len(logHeadings))
	for i, wanted := range logHeadings {
		columns[i] = slices.IndexFunc(headings, func(heading string) bool { return normalize(heading) == normalize(wanted) })
	}
	if slices.Contains(columns[:logKeyword+1], -1) {
		return nil
	}
	return columns
}

// logHeadingsIn finds a click log's headings, or supplies them for a dump that has none.
func logHeadingsIn(head []spreadsheet.Row) (headings spreadsheet.Row, found bool) {
	for _, row := range head {
		if logColumns(row.Cells) != nil {
			return row, true
		}
	}
	shaped := func(row spreadsheet.Row) bool {
		return len(row.Cells) == len(logHeadings) && logNumber.MatchString(row.Cell(logID)) && logMoment.MatchString(row.Cell(logTime))
	}
	// Any one sign will do, since a plugin may have blanked or hashed the addresses.
	telling := func(row spreadsheet.Row) bool {
		_, err := netip.ParseAddr(row.Cell(logAddress))
		return shaped(row) && (err == nil || row.Cell(logReferrer) == "direct" || strings.HasPrefix(row.Cell(logAgent), "Mozilla/"))
	}
	return spreadsheet.Row{Cells: logHeadings}, slices.ContainsFunc(head, telling)
}

// clickLog takes the addresses and user agents out of a log's rows before they are stored.
type clickLog struct {
	columns []int
	// width is 0 where a row cannot have been split in the wrong place.
	width int
	// stored is the layout of the rows that it gives.
	stored     Layout
	classifier *visitor.Classifier
	// seed is forgotten with the upload, so nothing leads back from a visitor's number to their address.
	seed maphash.Seed
	bots int64
}

// newClickLog returns nil for a file of links.
func newClickLog(file Layout) *clickLog {
	headings := make([]string, len(file.Columns))
	for i, column := range file.Columns {
		headings[i] = column.Heading
	}
	log := &clickLog{columns: logColumns(headings), seed: maphash.MakeSeed()}
	if log.columns == nil {
		return nil
	}
	if log.classifier = visitor.New(); file.Delimited {
		log.width = len(headings)
	}
	log.stored = Layout{Clicks: true, Delimited: true, Sheet: file.Sheet, HeadingRow: file.HeadingRow, Columns: []Column{
		logID: {Heading: "id"}, logTime: {Heading: headings[log.columns[logTime]], Field: Created},
		logKeyword: {Heading: "keyword", Field: Alias},
	}}
	return log
}

// reduce keeps no cell of a row that is out of shape, since any of them may be the address.
func (l *clickLog) reduce(row spreadsheet.Row) spreadsheet.Row {
	cell := func(place int) string {
		if column := l.columns[place]; column >= 0 && !slices.Contains(row.Nulls, column) {
			return row.Cell(column)
		}
		return ""
	}
	reduced := spreadsheet.Row{Number: row.Number}
	overflows := l.width > 0 && len(row.Cells) > l.width && strings.Join(row.Cells[l.width:], "") != ""
	// No header holds a line's end, so a stray quotation mark has made one cell of several rows.
	swallows := slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.Contains(cell, "\n") })
	id, _ := parseCount(cell(logID))
	if reduced.Broken = row.Broken || overflows || swallows; reduced.Broken || id == 0 {
		return reduced
	}
	reduced.Cells = []string{strconv.FormatInt(id, 10), cell(logTime), norm.NFC.String(row.Cell(l.columns[logKeyword])), botVisitor}
	agent := l.classifier.Agent(cell(logAgent))
	if agent.Bot && l.columns[logAgent] >= 0 {
		l.bots++
		return reduced
	}
	record := clicks.Record{Country: cell(logCountry)}
	if referrer := cell(logReferrer); !strings.EqualFold(referrer, visitor.Direct) {
		record.Referrer = referrer
	}
	record.Address, _ = netip.ParseAddr(cell(logAddress))
	day, _, _ := strings.Cut(strings.Replace(cell(logTime), "T", " ", 1), " ")
	who := maphash.String(l.seed, strings.Join([]string{cell(logKeyword), day, cell(logAddress), cell(logAgent)}, "\n"))
	profile := l.classifier.Profile(&record, agent)
	if l.columns[logReferrer] < 0 {
		profile[clicks.Referrer] = visitor.Unknown
	}
	reduced.Cells[storedVisitor] = strconv.FormatUint(uint64(uint32(who)), 10)
	reduced.Cells = append(reduced.Cells, profile[:]...)
	return reduced
}

// layout is that of the stored rows, with what was found in the file.
func (l *clickLog) layout(findings []string) Layout {
	if l.stored.Findings = findings; l.bots > 0 {
		l.stored.note("In %s, the user agent is a bot’s or is empty. Such a visit is counted apart from the clicks.", text.Count(l.bots, "row"))
	}
	return l.stored
}
