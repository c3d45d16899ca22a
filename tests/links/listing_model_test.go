package links

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/links"
	"terse/tests/harness"
	"terse/tests/support"
)

// shelved is a link as a list should see it.
type shelved struct {
	// made orders links as their ids do.
	made                        int
	code, address, title, state string
	tags                        []string
	clicks                      int
	archived                    bool
}

// shelf is one workspace's links, which it filters and sorts in the plainest way.
type shelf struct {
	*harness.User
	t       *testing.T
	random  *rand.Rand
	links   []*shelved
	made    int
	blocked []string
}

var (
	oddTitles = []string{"Café Zürich", "100% sure", "a_b", `say "hi" it's`, `back\slash`, "東京タワー", "Привет", "AND OR NOT*", "x?y@z"}
	// Some are common, some rare, some only among the oldest links, and some only another tenant's.
	listSearches = []string{
		"", "", "", "", "common", "COMMON early", "early", "seldom", "rival", "edited", "nowhere", "q", "zq", "page/7", "PAGE/12", "cafe", "ZÜR",
		"0%", "00%", "%", "%%%", "a_b", "_", "___", `y"hi`, `it's`, `k\s`, "東京", "京タワ", "привет", "NOT*", "x?y@z", "seldom common",
	}
	listStates = []string{"", "", "", "active", "active", "expired", "scheduled", "used_up", "blocked"}
	listTags   = []string{"", "", "", "most", "most", "few", "none"}
	listSorts  = []string{"newest", "oldest", "clicks", "code"}
)

func (s *shelf) oneIn(n int) bool { return s.random.IntN(n) == 0 }

// add makes links, of which those that are to expire do so within the hour.
func (s *shelf) add(count int, word string, now time.Time) {
	for ; count > 0; count -= 100 {
		var items []any
		var added []*shelved
		for range min(count, 100) {
			link, fields := s.invent(word, now)
			items, added = append(items, fields), append(added, link)
		}
		for i, result := range support.BulkResults(support.CreateInBulk(s.User, items...)) {
			added[i].code = result.Link.Code
		}
		s.links = append(s.links, added...)
	}
}

func (s *shelf) invent(word string, now time.Time) (*shelved, harness.Fields) {
	s.made++
	link := &shelved{made: s.made, address: fmt.Sprint("https://example.com/Page/", s.made), title: word, state: "active", tags: []string{}}
	if s.oneIn(20) {
		link.title = support.DrawOne(s.random, oddTitles)
	} else if s.oneIn(60) {
		link.title += " seldom"
	}
	if !s.oneIn(20) {
		link.tags = append(link.tags, "most")
	}
	if s.oneIn(50) {
		link.tags = append(link.tags, "few")
	}
	fields := harness.Fields{"long_url": link.address, "title": link.title, "tags": link.tags}
	switch s.random.IntN(80) {
	case 0:
		link.state, fields["expiration_date"] = "expired", now.Add(time.Hour)
	case 1:
		link.state, fields["expiration_date"], fields["fallback_url"] = "expired", now.Add(time.Hour), "https://example.net/"
	case 2:
		link.state, fields["starts_at"] = "scheduled", now.Add(100*time.Hour)
	case 3:
		link.state, fields["max_clicks"] = "used_up", 1
	case 4:
		fields["max_clicks"] = 1000
	}
	return link, fields
}

// click visits each link that is to be used up, and a few others.
func (s *shelf) click(visitor *harness.Client) {
	var clicked []*shelved
	for _, link := range s.links {
		times := 0
		if link.state == "used_up" && link.clicks == 0 {
			times = 1
		} else if link.state == "active" && s.oneIn(40) {
			times = 1 + s.random.IntN(3)
		}
		if times > 0 && s.status(link) != "blocked" {
			support.VisitTimes(visitor, harness.Link{Code: link.code, LongURL: link.address}, times)
			link.clicks, clicked = link.clicks+times, append(clicked, link)
		}
	}
	for _, link := range clicked {
		s.AwaitClicks(link.code, link.clicks)
	}
}

func (s *shelf) change() {
	i := s.random.IntN(len(s.links))
	switch link := s.links[i]; s.random.IntN(4) {
	case 0:
		s.Delete(link.code).Expect(http.StatusNoContent)
		s.links = slices.Delete(s.links, i, i+1)
	case 1:
		link.archived = !link.archived
		s.Edit(link.code, harness.Fields{"archived": link.archived}).Expect(http.StatusOK)
	case 2:
		link.title, link.tags = "Édited", []string{"few"}
		s.Edit(link.code, harness.Fields{"title": link.title, "tags": link.tags}).Expect(http.StatusOK)
	case 3:
		if s.status(link) != "blocked" {
			link.address = fmt.Sprint("https://example.org/EDITED/", link.made)
			s.Edit(link.code, harness.Fields{"long_url": link.address}).Expect(http.StatusOK)
		}
	}
}

func (s *shelf) status(link *shelved) string {
	if slices.ContainsFunc(s.blocked, func(prefix string) bool { return strings.HasPrefix(link.address, prefix) }) {
		return "blocked"
	}
	return link.state
}

func (s *shelf) matches(link *shelved, query url.Values) bool {
	text := links.Searchable(strings.Join(append([]string{link.code, link.address, link.title}, link.tags...), " "))
	for word := range strings.FieldsSeq(links.Searchable(query.Get("q"))) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return (!query.Has("status") || query.Get("status") == s.status(link)) &&
		(!query.Has("tag") || slices.Contains(link.tags, query.Get("tag"))) &&
		(!query.Has("archived") || query.Get("archived") == fmt.Sprint(link.archived))
}

func (s *shelf) expected(query url.Values) (codes []string) {
	kept := slices.DeleteFunc(slices.Clone(s.links), func(link *shelved) bool { return !s.matches(link, query) })
	slices.SortFunc(kept, func(a, b *shelved) int {
		switch query.Get("sort") {
		case "oldest":
			return a.made - b.made
		case "clicks":
			return cmp.Or(b.clicks-a.clicks, b.made-a.made)
		case "code":
			return cmp.Or(strings.Compare(strings.ToLower(a.code), strings.ToLower(b.code)), a.made-b.made)
		default:
			return b.made - a.made
		}
	})
	for _, link := range kept {
		codes = append(codes, link.code)
	}
	return codes
}

// compare follows a list for some pages, and one page back, and counts it.
func (s *shelf) compare(service *links.Service, search string) {
	query := url.Values{"sort": {support.DrawOne(s.random, listSorts)}, "q": {search}}
	for _, filter := range []struct {
		name   string
		values []string
	}{{"status", listStates}, {"tag", listTags}, {"archived", []string{"", "", "false", "false", "true"}}} {
		if value := support.DrawOne(s.random, filter.values); value != "" && (search == "" || s.oneIn(3)) {
			query.Set(filter.name, value)
		}
	}
	want, limit := s.expected(query), support.DrawOne(s.random, []int{2, 15, 60})
	asked := links.Query{
		Search: search, Tag: query.Get("tag"), Status: links.Status(query.Get("status")), Order: links.Order(query.Get("sort")), Limit: limit,
	}
	if query.Has("archived") {
		asked.Archived = new(query.Get("archived") == "true")
	}
	count, err := service.Count(s.t.Context(), s.Actor, asked)
	require.NoError(s.t, err)
	require.EqualValues(s.t, len(want), count, query)

	query.Set("limit", fmt.Sprint(limit))
	for start := 0; start < 3*limit; start += limit {
		page, end := s.List(query.Encode()), min(start+limit, len(want))
		require.Equal(s.t, fmt.Sprint(want[start:end]), fmt.Sprint(support.CodesOf(page.Items)), query)
		require.Equal(s.t, end < len(want), page.NextCursor != "", query)
		if end == len(want) {
			return
		}
		query.Set("cursor", page.NextCursor)
	}
	// Only the dashboard goes back, and its pages have one size.
	asked.Cursor, asked.Backward = query.Get("cursor"), true
	before, err := service.List(s.t.Context(), s.Actor, asked)
	require.NoError(s.t, err)
	require.Len(s.t, before.Links, limit)
	for i, link := range before.Links {
		require.Equal(s.t, want[2*limit-1+i], link.Code, query)
	}
}

func TestListsAgreeWithAPlainModelWhicheverLinksAreIndexed(t *testing.T) {
	t.Parallel()
	app := harness.Start(t, "--role=app", "--no-rate-limits") // Only a worker indexes.
	visitor := app.Another("--role=redirect").Client
	random := rand.New(rand.NewPCG(30, 1))
	pat := &shelf{t: t, User: app.Premium("pat@example.com"), random: random}
	sam := &shelf{t: t, User: app.Premium("sam@example.com"), random: random}
	index := func() {
		require.NoError(t, links.NewIndexer(app.Server.DB).Work(t.Context()))
		require.Zero(t, support.CountRows(t, app, "links WHERE in_indexes = FALSE"))
	}
	changeAndCompare := func() {
		app.Clock.Advance(2 * time.Hour)
		pat.click(visitor)
		for range 30 {
			pat.change()
		}
		sam.change()
		for _, search := range slices.Concat(listSearches, make([]string, 25)) {
			pat.compare(app.Server.Links, search)
		}
		sam.click(visitor)
		sam.compare(app.Server.Links, "rival")
		sam.compare(app.Server.Links, "common")
	}

	pat.add(100, "common early", app.Clock.Now())
	sam.add(300, "rival", app.Clock.Now())
	pat.add(1000, "common", app.Clock.Now())
	index()
	pat.add(200, "common", app.Clock.Now())
	pat.click(visitor)
	sam.click(visitor)
	for _, prefix := range []string{"https://example.com/Page/12", "https://example.com/Page/77"} {
		require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, prefix, "Phishing"))
		pat.blocked, sam.blocked = append(pat.blocked, prefix), append(sam.blocked, prefix)
	}
	changeAndCompare()
	index()
	changeAndCompare()
}
