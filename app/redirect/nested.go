package redirect

import (
	"slices"
	"time"

	"terse/app/slugs"
)

// resolveNested finds the link that has a path as its name, or else the longest name above it that forwards paths.
// However deep the path is, the names that the cache cannot settle are asked for together.
func (r *Resolver) resolveNested(domainID int64, path string, now time.Time) (Answer, error) {
	if slugs.IsReserved(path) {
		return Answer{}, nil
	}
	names := slugs.Parents(path)
	if slugs.Possible(path) {
		names = slices.Insert(names, 0, path)
	}
	answers := func(m *miss) bool { return m.found != nil && (m.name == path || m.found.forwardsPath()) }
	var candidates, uncached []*miss
	for _, name := range names {
		m := &miss{key: slugs.KeyOf(domainID, name), name: name, further: len(uncached) > 0}
		candidates = append(candidates, m)
		if m.found = r.cached(domainID, name, now); answers(m) {
			break
		} else if m.found == nil {
			uncached = append(uncached, m)
		}
	}
	if len(uncached) > 0 {
		if err := r.misses.Do(domainID, uncached...); err != nil {
			return Answer{}, err
		}
	} else if len(candidates) > 0 {
		r.counts.local.Add(1)
	}
	for _, m := range candidates {
		if m.err != nil { // A shorter name must not answer for one that may exist.
			return Answer{}, m.err
		}
		if answers(m) {
			answer := m.found.answer(now)
			answer.Rest = path[len(m.name):]
			return answer, nil
		}
	}
	return Answer{}, nil
}
