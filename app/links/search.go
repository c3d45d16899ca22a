package links

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/paging"
	"terse/internal/text"
	"terse/models"
)

const (
	maxSearch = 2000
	// maxWords bounds the statement. The longest words of a longer search say enough.
	maxWords = 12
	// Words that one link in this many has, or more, cost more to find in the text index than in the links.
	rarestWorthScanning = 6
)

// word is one of a search's, all of which a link must have, in any order.
type word struct {
	// held is the condition that a link has it.
	held clause.Expr
	// A link that has it holds one of texts, or else is the one that it leads to as a short link.
	texts   []string
	leadsTo *int64
}

func (s *Service) parseSearch(ctx context.Context, typed string) ([]word, error) {
	search, err := text.Line("q", "A search", typed, maxSearch)
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(search)
	slices.SortStableFunc(fields, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	words := make([]word, min(len(fields), maxWords))
	for i := range words {
		if words[i], err = s.parseWord(ctx, unwrapped(fields[i])); err != nil {
			return nil, err
		}
	}
	return words, nil
}

// unwrapped is a word without what it picks up when it is copied out of a sentence.
func unwrapped(word string) string {
	return cmp.Or(strings.TrimRight(strings.TrimLeft(word, `<("“`), `>)"”.,`), word)
}

// parseWord finds the links that hold a word, and those whose short link or domain it is.
func (s *Service) parseWord(ctx context.Context, typed string) (word, error) {
	// A URL needs only the case of ASCII ignored, which is far quicker than a locale's. Labels are folded already.
	holding := `l.destination LIKE ? ESCAPE '\' OR instr(l.labels, ?) > 0`
	if s.db.Postgres() {
		holding = `l.destination COLLATE "C" ILIKE ? ESCAPE '\' OR strpos(l.labels, ?) > 0`
	}
	folded := cmp.Or(Searchable(typed), typed)
	w := word{held: gorm.Expr(holding, paging.Part(typed), folded), texts: []string{typed, folded}}
	domainID, path, short := s.shortLinkIn(typed)
	if !short && strings.HasPrefix(typed, "/") { // A narrow list shows only the path.
		name := Searchable(trimName(typed))
		w.held, w.texts = gorm.Expr(`? OR l.labels LIKE ? ESCAPE '\'`, w.held, paging.Part(name)), append(w.texts, name)
		return w, nil
	}
	name := trimName(path.Path)
	if !short || !text.IsLine(name) {
		return w, nil
	}
	// Labels begin with the code, so half of a short link finds it too.
	w.held = gorm.Expr(`? OR l.labels LIKE ? ESCAPE '\' AND l.domain_id = ?`, w.held, paging.Prefix(Searchable(name)), domainID)
	w.texts = append(w.texts, Searchable(name))
	slug, err := slugs.Reached(s.db.Read(ctx), domainID, name)
	if slug != nil && slug.LinkID != nil {
		w.held, w.leadsTo = gorm.Expr("? OR l.id = ?", w.held, *slug.LinkID), slug.LinkID
	}
	return w, err
}

// amongCandidates spares a search the links that the text index rules out. It rules out none that wait to enter it.
func (f *filter) amongCandidates(view, links *gorm.DB) (*gorm.DB, error) {
	if len(f.words) == 0 {
		return links, nil
	}
	wordsAlone := &filter{db: f.db, workspaceID: f.workspaceID}
	for _, w := range f.words {
		wordsAlone.require(plain("(?)", w.held))
	}
	if common, err := wordsAlone.keepsOneIn(view, rarestWorthScanning); err != nil || common {
		return links, err
	}
	typical, err := f.typicalTexts(view)
	if err != nil {
		return nil, err
	}
	search := models.TextSearch{WorkspaceID: f.workspaceID, Typical: typical}
	scanned, others := f.indexed(view, "links_text").Select("l.id"), gorm.Expr("?", f.waiting(view).Select("l.id"))
	for _, w := range f.words {
		if search.Words, scanned = append(search.Words, w.texts), scanned.Where("(?)", w.held); w.leadsTo != nil {
			others = gorm.Expr("? UNION ALL SELECT CAST(? AS bigint)", others, *w.leadsTo)
		}
	}
	found, err := f.db.TextCandidates(view, search)
	if found == nil && f.db.Postgres() {
		return links, err
	} else if found == nil { // SQLite reads an index of the texts much faster than the rows.
		found = new(gorm.Expr("?", scanned))
	}
	return links.Where(f.db.StartingFrom("l.id", gorm.Expr("? UNION ALL ?", *found, others))), nil
}

// typicalTexts samples the newest links and the oldest.
func (f *filter) typicalTexts(view *gorm.DB) (texts []string, err error) {
	const sampled = 8
	end := func(order string) *gorm.DB {
		return linkquery.InWorkspace(view, f.workspaceID).Select("l.destination || ' ' || l.labels").Order(order).Limit(sampled)
	}
	err = view.Raw("SELECT * FROM (?) newest UNION ALL SELECT * FROM (?) oldest", end("l.id DESC"), end("l.id")).Scan(&texts).Error
	return texts, err
}
