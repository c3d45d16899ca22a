package models

import (
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// maxTrigrams bounds the work for a long text, of which a few trigrams say enough.
const maxTrigrams = 16

var likeEscapes = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// Sought is some texts, of which a link must hold one in its destination or its labels. The case of ASCII is ignored.
type Sought []string

// TextCandidates is a query for the ids of the workspace's indexed links that may hold all that is sought: it misses none, but may
// have others. It is nil if the text index cannot narrow the search.
func (db *DB) TextCandidates(view *gorm.DB, workspaceID int64, sought []Sought) (*clause.Expr, error) {
	if db.postgres {
		return postgresCandidates(view, workspaceID, sought)
	}
	return sqliteCandidates(workspaceID, sought), nil
}

func sqliteCandidates(workspaceID int64, sought []Sought) *clause.Expr {
	sought = indexable(sought, func(rune) bool { return true })
	if len(sought) == 0 {
		return nil
	}
	const privateUse = 0xF0000 // As in the trigger link_trigrams_update.
	mark := func(shift int) rune { return privateUse + rune(workspaceID>>shift&0xFFFF) }
	match := quoted([]rune{mark(32), mark(16), mark(0)})
	for _, texts := range sought {
		var either []string
		for _, text := range texts {
			either = append(either, "("+strings.Join(trigramsOf(text), " AND ")+")")
		}
		match += " AND (" + strings.Join(either, " OR ") + ")"
	}
	return new(gorm.Expr("SELECT rowid FROM link_trigrams WHERE link_trigrams MATCH ?", match))
}

// trigramsOf spells out what FTS5 would take as a phrase if it kept positions. It starts from the end, where addresses differ.
func trigramsOf(text string) (trigrams []string) {
	runes := []rune(text)
	for end, step := len(runes), 1+len(runes)/maxTrigrams; end >= 3; end -= step {
		trigrams = append(trigrams, quoted(runes[end-3:end]))
	}
	return trigrams
}

func quoted(trigram []rune) string { return `"` + strings.ReplaceAll(string(trigram), `"`, `""`) + `"` }

func postgresCandidates(view *gorm.DB, workspaceID int64, sought []Sought) (*clause.Expr, error) {
	var index struct{ Usable, OnlyASCII bool }
	err := view.Raw(`SELECT EXISTS (SELECT 1 FROM pg_index WHERE indexrelid = to_regclass('links_trigrams') AND indisvalid) AS usable,
		datctype IN ('C', 'POSIX') AS only_ascii FROM pg_database WHERE datname = current_database()`).Scan(&index).Error
	// pg_trgm keeps what the database's locale takes for letters and digits. Given none, it would read every tenant's entries.
	sought = indexable(sought, func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && (r <= unicode.MaxASCII || !index.OnlyASCII)
	})
	if err != nil || !index.Usable || len(sought) == 0 {
		return nil, err
	}
	query := "SELECT id FROM links WHERE in_indexes = TRUE AND ARRAY[workspace_id] @> ARRAY[CAST(? AS bigint)]"
	values := []any{workspaceID}
	for _, texts := range sought {
		const holding = `lower((destination || ' ' || labels) COLLATE "C") LIKE ?`
		query += " AND (" + strings.Join(slices.Repeat([]string{holding}, len(texts)), " OR ") + ")"
		for _, text := range texts {
			values = append(values, "%"+likeEscapes.Replace(text)+"%")
		}
	}
	return new(gorm.Expr(query, values...)), nil
}

// indexable keeps, as the index spells it, what is sought by texts that each have three indexed characters in a row.
func indexable(sought []Sought, indexed func(rune) bool) (kept []Sought) {
	lacksTrigram := func(text string) bool {
		runs := strings.FieldsFunc(text, func(r rune) bool { return !indexed(r) })
		return !slices.ContainsFunc(runs, func(run string) bool { return len([]rune(run)) >= 3 })
	}
	for _, texts := range sought {
		if slices.ContainsFunc(texts, lacksTrigram) {
			continue
		}
		lowered := make(Sought, len(texts))
		for i, text := range texts {
			lowered[i] = strings.Map(lowerASCII, text)
		}
		kept = append(kept, slices.Compact(lowered))
	}
	return kept
}

func lowerASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	return unicode.ToLower(r)
}
