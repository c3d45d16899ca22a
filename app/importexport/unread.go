package importexport

import "regexp"

var (
	wordBreak = regexp.MustCompile(`([a-z])([A-Z])|_`)
	// restrictingWord is in the heading of what may end, guard or redirect a link.
	restrictingWord = regexp.MustCompile(`(?i)\b(expir\w*|ends?|end(date|time)|until|ttl|deadline|valid\w*|starts?|limit\w*|max\w*|` +
		`ban|banned|block\w*|disabl\w*|inactive|paused|suspend\w*|\w*deleted|passw\w*|protect\w*|status|` +
		`(single|one)[ -]?(use|time)|once|remaining|locked|revoked|fallback|rules?|geo|ios|android|iphone|split|variants|deeplinks)\b`)
	enablingWord = regexp.MustCompile(`(?i)\b(active|enabled)\b`)
	historyWord  = regexp.MustCompile(`(?i)\b(creat\w*|updat\w*|modif\w*|edit\w*|last|added|export\w*)\b`)
	dateCell     = regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]+(\d\d?|\pL{3,9})[-/. ]+\d{4}|\pL{3,9} \d\d?,? \d{4})` +
		`([T ,].{0,30})?$`)
)

func wordsOf(heading string) string { return wordBreak.ReplaceAllString(heading, "$1 $2") }

func restricts(heading string) bool { return restrictingWord.MatchString(wordsOf(heading)) }

func enables(heading string) bool { return enablingWord.MatchString(wordsOf(heading)) }

func saysNothing(cell string) bool {
	return saysNo(cell) || isOneOf(cell, "", "-", "null", `\n`, "none", "never", "active", "{}", "[]")
}

// caution tells, for one unread column, whether a cell may have kept its link from being live and open.
type caution struct {
	column int
	raised func(cell string) bool
}

func (l Layout) cautions() (cautions []caution) {
	for i, column := range l.Columns {
		switch {
		case column.Field != "":
		case restricts(column.Heading):
			cautions = append(cautions, caution{i, func(cell string) bool { return !saysNothing(cell) }})
		case enables(column.Heading):
			cautions = append(cautions, caution{i, saysNo})
		case !historyWord.MatchString(wordsOf(column.Heading)): // A date under a heading in any language may be an end.
			cautions = append(cautions, caution{i, dateCell.MatchString})
		}
	}
	return cautions
}

func (r *reading) warnOfUnread() {
	var names []string
	for _, caution := range r.cautions {
		if caution.raised(r.row.Cell(caution.column)) {
			names = addName(names, r.layout.Name(caution.column))
		}
	}
	if len(names) > 0 {
		r.mend("What it has under %s was not read, and may have ended, guarded or redirected the link.", quoted(names))
	}
}
