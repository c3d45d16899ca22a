package models

import (
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// maxTrigrams bounds the work for a long text. Those at its end are kept, since that is where addresses differ.
const maxTrigrams = 24

// TextSearch is a question for the index of links' destinations and labels, which ignores the case of ASCII.
type TextSearch struct {
	WorkspaceID int64
	// Words has, for each word, the spellings of which a link must hold one.
	Words [][]string
	// Typical is the text of a few of the workspace's links. A trigram that most of them hold, such as one of its own site's name,
	// has an entry for nearly every link, and so would cost much and rule out little.
	Typical []string
}

// TextCandidates is a query for the ids of the workspace's indexed links that may match: it misses none, but may have others.
// It is nil if the index cannot narrow the search.
func (db *DB) TextCandidates(view *gorm.DB, search TextSearch) (*clause.Expr, error) {
	if db.postgres {
		return search.onPostgres(view)
	}
	return search.onSQLite(), nil
}

func (s TextSearch) onSQLite() *clause.Expr {
	quoted := func(trigram string) string { return `"` + strings.ReplaceAll(trigram, `"`, `""`) + `"` }
	condition := s.condition(func(rune) bool { return true }, quoted)
	if condition == "" {
		return nil
	}
	const privateUse = 0xF0000 // As in the trigger link_trigrams_update.
	mark := func(shift int) rune { return privateUse + rune(s.WorkspaceID>>shift&0xFFFF) }
	workspace := quoted(string([]rune{mark(32), mark(16), mark(0)}))
	return new(gorm.Expr("SELECT rowid FROM link_trigrams WHERE link_trigrams MATCH ?", workspace+" AND "+condition))
}

func (s TextSearch) onPostgres(view *gorm.DB) (*clause.Expr, error) {
	var index struct{ Usable, OnlyASCII bool }
	err := view.Raw(`SELECT EXISTS (SELECT 1 FROM pg_index WHERE indexrelid = to_regclass('links_trigrams') AND indisvalid) AS usable,
		datctype IN ('C', 'POSIX') AS only_ascii FROM pg_database WHERE datname = current_database()`).Scan(&index).Error
	if err != nil || !index.Usable {
		return nil, err
	}
	// pg_trgm keeps what the database's locale takes for letters and digits. Given none, it would read every tenant's entries.
	indexed := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && (r <= unicode.MaxASCII || !index.OnlyASCII)
	}
	values := []any{s.WorkspaceID}
	condition := s.condition(indexed, func(trigram string) string {
		values = append(values, "%"+trigram+"%")
		return `lower((destination || ' ' || labels) COLLATE "C") LIKE ?`
	})
	if condition == "" {
		return nil, nil
	}
	const inWorkspace = "SELECT id FROM links WHERE in_indexes = TRUE AND ARRAY[workspace_id] @> ARRAY[CAST(? AS bigint)] AND "
	return new(gorm.Expr(inWorkspace+condition, values...)), nil
}

// condition joins what holding says of each trigram that is worth looking up. It is empty if none is.
func (s TextSearch) condition(indexed func(rune) bool, holding func(trigram string) string) string {
	words := s.trigrams(indexed, s.Typical)
	if len(words) == 0 {
		words = s.trigrams(indexed, nil)
	}
	if len(words) == 0 {
		return ""
	}
	ofSpelling := func(trigrams []string) string { return joinEach(trigrams, " AND ", holding) }
	return joinEach(words, " AND ", func(spellings [][]string) string { return joinEach(spellings, " OR ", ofSpelling) })
}

// trigrams has those of each spelling of each word. It leaves out a word if a spelling has none, since any link may hold that.
func (s TextSearch) trigrams(indexed func(rune) bool, typical []string) (words [][][]string) {
	lowered := make([]string, len(typical))
	for i, text := range typical {
		lowered[i] = strings.Map(lowerASCII, text)
	}
	for _, word := range s.Words {
		var spellings [][]string
		for _, spelling := range word {
			spellings = append(spellings, rareTrigrams(strings.Map(lowerASCII, spelling), indexed, lowered))
		}
		if !slices.ContainsFunc(spellings, func(trigrams []string) bool { return len(trigrams) == 0 }) {
			words = append(words, slices.CompactFunc(spellings, slices.Equal))
		}
	}
	return words
}

func rareTrigrams(text string, indexed func(rune) bool, typical []string) (rare []string) {
	runes := []rune(text)
	for end := len(runes); end >= 3 && len(rare) < maxTrigrams; end-- {
		trigram, holders := string(runes[end-3:end]), 0
		if !indexed(runes[end-3]) || !indexed(runes[end-2]) || !indexed(runes[end-1]) || slices.Contains(rare, trigram) {
			continue
		}
		for _, other := range typical {
			if strings.Contains(other, trigram) {
				holders++
			}
		}
		if 4*holders <= 3*len(typical) {
			rare = append(rare, trigram)
		}
	}
	return rare
}

func joinEach[T any](items []T, separator string, spell func(T) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return "(" + strings.Join(spelled, separator) + ")"
}

func lowerASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	return unicode.ToLower(r)
}
