package links

import (
	"cmp"
	"slices"
	"strings"

	"gorm.io/gorm"

	"terse/app/slugs"
	"terse/internal/paging"
	"terse/internal/text"
)

const (
	maxSearch = 2000
	// maxWords bounds the statement. The longest words of a longer search say enough.
	maxWords = 12
)

// matching keeps the links that have each word of a search, in any order.
func (s *Service) matching(links *gorm.DB, typed string) (*gorm.DB, error) {
	search, err := text.Line("q", "A search", typed, maxSearch)
	if err != nil {
		return nil, err
	}
	words := strings.Fields(search)
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, word := range words[:min(len(words), maxWords)] {
		condition, err := s.having(links.Session(&gorm.Session{NewDB: true}), unwrapped(word))
		if err != nil {
			return nil, err
		}
		links = links.Where(condition)
	}
	return links, nil
}

// unwrapped is a word without what it picks up when it is copied out of a sentence.
func unwrapped(word string) string {
	return cmp.Or(strings.TrimRight(strings.TrimLeft(word, `<("“`), `>)"”.,`), word)
}

// having is the condition that a link holds a word, or that the word is its short link or its domain.
func (s *Service) having(db *gorm.DB, word string) (*gorm.DB, error) {
	// A URL needs only the case of ASCII ignored, which is far quicker than a locale's. Labels are folded already.
	holding := `l.destination LIKE ? ESCAPE '\' OR instr(l.labels, ?) > 0`
	if s.db.Postgres() {
		holding = `l.destination COLLATE "C" ILIKE ? ESCAPE '\' OR strpos(l.labels, ?) > 0`
	}
	condition := db.Where(holding, paging.Part(word), cmp.Or(Searchable(word), word))
	domainID, path, short := s.shortLinkIn(word)
	name := trimName(path.Path)
	if !short && strings.HasPrefix(word, "/") { // A narrow list shows only the path.
		return condition.Or(`l.labels LIKE ? ESCAPE '\'`, paging.Part(Searchable(trimName(word)))), nil
	} else if !short || !text.IsLine(name) {
		return condition, nil
	}
	// Labels begin with the code, so half of a short link finds it too.
	condition = condition.Or(`l.labels LIKE ? ESCAPE '\' AND l.domain_id = ?`, paging.Prefix(Searchable(name)), domainID)
	slug, err := slugs.Reached(db, domainID, name)
	if slug != nil && slug.LinkID != nil {
		condition = condition.Or("l.id = ?", *slug.LinkID)
	}
	return condition, err
}
