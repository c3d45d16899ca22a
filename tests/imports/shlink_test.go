package imports

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/repo"
	"terse/tests/support"
)

func fullShlinkLink() *fakes.ShlinkLink {
	fromMunich := func(referer string) fakes.ShlinkVisit {
		return fakes.ShlinkVisit{At: daysAgo(200), UserAgent: support.LinuxAgent, Referer: referer, Country: "DE", Region: "Bavaria",
			City: "Munich"}
	}
	return &fakes.ShlinkLink{
		Code: "docs/Ab1", LongURL: support.SomePage, Title: "Docs", Tags: []string{"guide", "spring"}, Created: daysAgo(400),
		ValidSince: daysAgo(300), ValidUntil: daysAgo(-30), MaxVisits: 6,
		Rules: []fakes.ShlinkRule{
			{Type: "device", Value: "ios", LongURL: support.NumberedPage(1)}, {Type: "language", Value: "pt_br", LongURL: support.NumberedPage(2)},
		},
		Visits: []fakes.ShlinkVisit{
			fromMunich("https://www.news.example.com/a?b"),
			fromMunich("https://news.example.com/"),
			{At: daysAgo(3), UserAgent: support.SlackAgent, Bot: true, Country: "US"},
			{At: daysAgo(2).Add(61 * time.Second), UserAgent: support.IPhoneAgent, Country: "FR"},
		},
	}
}

func TestTheFakeShlinkAnswersAsShlinksDescriptionSays(t *testing.T) {
	t.Parallel()
	repo.ReadCase(t, "data/shlink-api/swagger.json")
	m, description := startMover(t, fullShlinkLink()), support.ReadShlinkDescription(t)
	m.pull()
	asked := append(m.shlink.TakeRequests(), "/rest/v3/short-urls/missing/visits", "/rest/v3/short-urls/missing/redirect-rules")
	require.Greater(t, len(asked), 8)
	for _, target := range asked {
		for _, key := range []string{fakes.ShlinkKey, "wrong"} {
			description.Check(http.MethodGet, target, m.app.WithHeader("X-Api-Key", key).Get(m.shlink.URL+target))
		}
	}
}

func TestAPullBringsLinksWithTheirSettingsAndVisits(t *testing.T) {
	t.Parallel()
	branded := &fakes.ShlinkLink{Code: "docs/Ab1", Domain: support.CustomHost, LongURL: support.NumberedPage(3), KeepsQuery: true}
	branded.Visits = []fakes.ShlinkVisit{{At: daysAgo(1), UserAgent: "An agent that Shlink took for a person"}}
	m := startMover(t, fullShlinkLink(), branded)
	support.HoldDomain(t, m.User, m.dns, support.CustomHost)
	support.AddWebhook(m.User, m.shlink.URL+"/hook", "link.clicked")
	result := m.pull()
	require.Equal(t, "[2 0 5]", result.figures)
	require.Equal(t, "[Of Shlink’s 2 links and 5 visits, 2 links and 5 visits are here. No link differs.]", result.summary)
	require.Regexp(t, `(?s)does not have s.example.net.*its root to https://example.com/home.*4 visits that reached no link\.[^\n]*$`,
		strings.Join(result.notes, "\n"))

	link := m.Link("docs/Ab1")
	require.Equal(t, []any{"Docs", []string{"guide", "spring"}, daysAgo(400), daysAgo(-30), 3},
		[]any{link.Title, link.Tags, link.CreatedAt, *link.ExpiresAt, link.Clicks})
	report := support.AskReport(t, m.User, link.Code, "from="+daysAgo(365).Format(time.DateOnly))
	require.Equal(t, []int{3, 2, 1}, []int{report.Clicks, report.Visitors, report.Bots})
	require.Equal(t, map[string]int{"DE": 2, "FR": 1}, report.Countries.ByName())
	require.Equal(t, map[string]int{"Munich": 2, "Unknown": 1}, report.Cities.ByName())
	require.Equal(t, map[string]int{"news.example.com": 2, "Direct": 1}, report.Referrers.ByName())
	require.Equal(t, map[string]int{"Firefox": 2, "Safari": 1}, report.Browsers.ByName())
	require.Contains(t, m.Get(harness.LinkPath(link.Code)+"/clicks").Body, daysAgo(2).Format(time.DateOnly)+"T12:01:01")
	require.Equal(t, 1, m.Get(support.OnCustomHost(branded.Code)).Link().Clicks)
	require.Zero(t, support.CountRows(t, m.app, "webhook_deliveries"), "old visits are no news")
	stored := support.StoredText(t, m.app)
	require.NotContains(t, stored+m.app.Log.String(), fakes.ShlinkKey)
	require.NotContains(t, stored, "Firefox/143")
	require.Zero(t, support.CountRows(t, m.app, "pulls WHERE sealed_key IS NOT NULL"))
	m.app.MustRun("doctor")

	m.app.Visit("docs/ab1").Expect(http.StatusNotFound)
	support.VisitorOf(m.app, support.CustomHost).Visit("docs/Ab1?a=b").ExpectRedirect(support.NumberedPage(3))
	m.app.WithHeader("User-Agent", support.IPhoneAgent).Visit("docs/Ab1?a=b").ExpectRedirect(support.NumberedPage(1) + "?a=b")
	m.app.WithHeader("Accept-Language", "pt-BR").Visit("docs/Ab1").ExpectRedirect(support.NumberedPage(2))
	m.app.WithHeader("User-Agent", support.LinuxAgent).Visit("docs/Ab1").Expect(http.StatusGone) // Four of its six were used in Shlink.
}

func TestASecondPullBringsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	links := manyShlinkLinks(230, 3)
	links[5].MaxVisits = 5
	m := startMover(t, links...)
	require.Equal(t, "[230 0 690]", m.pull().figures)
	m.shlink.TakeRequests()
	require.Equal(t, "[0 0 0]", m.pull().figures)
	require.NotContains(t, strings.Join(m.shlink.TakeRequests(), " "), "/c0", "no link is asked for its visits")

	m.Edit("c0002", harness.Fields{"title": "Ours", "custom_alias": "renamed"}).Expect(http.StatusOK)
	m.app.Visit("c0005").Expect(http.StatusFound) // With the one that Shlink is about to get, that is all five.
	m.app.Visit("c0000").Expect(http.StatusFound)
	m.AwaitClicks("c0000", 4)
	m.shlink.Change(func() {
		sameSecond := links[0].Visits[2]
		links[0].Visits = append(links[0].Visits, sameSecond, sameSecond, fakes.ShlinkVisit{At: time.Now()})
		links[1].Visits = append(links[1].Visits, fakes.ShlinkVisit{At: daysAgo(90)})
		links[2].LongURL, links[2].Tags = support.SomePage, []string{"new"}
		links[3].ValidUntil, links[4].Visits = time.Now().Add(-time.Minute), nil
		links[5].Visits = append(links[5].Visits, visitsFrom(time.Now(), 1, 1)...)
	})
	m.shlink.Add(&fakes.ShlinkLink{Code: "a-new-one", LongURL: support.SomePage, Visits: visitsFrom(daysAgo(1), 1, 1)})
	m.shlink.Delete(links[229])
	m.shlink.URL = strings.Replace(m.shlink.URL, "127.0.0.1", "localhost", 1) // The last run reaches it by another name.
	third := m.pull()
	require.Equal(t, "[1 2 6]", third.figures)
	require.Regexp(t, `^End: “.*” in Shlink, “.*” here\.$`, third.differences[atShlink("c0003")])
	delete(third.differences, atShlink("c0003"))
	require.Equal(t, map[string]string{
		atShlink("c0002"): "Title: none in Shlink, “Ours” here.", atShlink("c0004"): "Visits: 0 in Shlink, 3 here.",
		atShlink("c0229"): "Shlink no longer lists it, and it is still here.",
	}, third.differences)
	require.Equal(t, []int{7, 4}, []int{m.Link("c0000").Clicks, m.Link("c0001").Clicks})
	renamed := m.Link("renamed")
	require.Equal(t, []any{support.SomePage, []string{"new"}, "Ours"}, []any{renamed.LongURL, renamed.Tags, renamed.Title})
	m.app.Clock.Advance(3 * time.Second)
	m.app.Visit("c0003").Expect(http.StatusGone)
	m.app.Visit("c0005").Expect(http.StatusGone)
	require.Equal(t, "[0 0 0]", m.pull().figures)
	require.Equal(t, 698, support.AskReport(t, m.User, "", "from="+daysAgo(100).Format(time.DateOnly)).Clicks)
}

func TestAPullListsEveryLinkThatDoesNotComeAsItIs(t *testing.T) {
	t.Parallel()
	visit := visitsFrom(daysAgo(1), 1, 1)
	m := startMover(t,
		&fakes.ShlinkLink{Code: "office", LongURL: support.SomePage, Visits: visit, Rules: []fakes.ShlinkRule{
			{Type: "ip-address", Value: "10.0.0.0/8", LongURL: support.NumberedPage(1)},
		}},
		&fakes.ShlinkLink{Code: "branded", Domain: support.CustomHost, LongURL: support.SomePage, Visits: visit},
		&fakes.ShlinkLink{Code: "theirs", LongURL: support.SomePage, Visits: visit},
		&fakes.ShlinkLink{Code: "unsafe", LongURL: "https://bad.example/"},
		&fakes.ShlinkLink{Code: "ancient", LongURL: support.SomePage, ValidUntil: daysAgo(100)},
		&fakes.ShlinkLink{Code: "nul\x00", LongURL: support.SomePage},
		&fakes.ShlinkLink{Code: "wordy", LongURL: support.SomePage, Title: strings.Repeat("a", 301), Tags: []string{"a,b"}},
		&fakes.ShlinkLink{Code: "undated", LongURL: support.SomePage, Visits: []fakes.ShlinkVisit{{At: daysAgo(-900)}, {At: daysAgo(1000)}}},
	)
	other := m.app.Premium("other@example.com")
	other.Alias("theirs", support.SomePage)
	m.app.MustRun("block", "add", "bad.example")
	result := m.pull()
	wants := map[string]string{
		atShlink("office"): `not imported\. Rule 1: .*"ip-address"`, support.CustomHost + "/branded": "Add and verify go.example.org",
		atShlink("theirs"): `"theirs" is taken`, atShlink("unsafe"): "blocked", atShlink("ancient"): "more than 30 days ago",
		atShlink("nul"): "cannot be used", atShlink("wordy"): `^Title: .* Tags: “a,b” in Shlink, “a b” here\.$`,
		atShlink("undated"): `^Visits: 2 in Shlink, 1 here\.$`,
	}
	require.Len(t, result.differences, len(wants), result.differences)
	for address, want := range wants {
		require.Regexp(t, want, result.differences[address])
	}
	require.Contains(t, result.notes[len(result.notes)-1], "keeps places, referrers and browsers for 730 days")
	m.app.Visit("office").Expect(http.StatusNotFound)
	require.Zero(t, other.Link("theirs").Clicks)

	support.HoldDomain(t, m.User, m.dns, support.CustomHost)
	support.HoldDomain(t, m.User, m.dns, fakes.ShlinkDomain)
	support.AliasOn(m.User, fakes.ShlinkDomain, "office", support.SomePage)
	result = m.pull()
	require.Regexp(t, `^Rule 1: .*"ip-address"`, result.differences[atShlink("office")])
	require.NotContains(t, result.differences, support.CustomHost+"/branded")
	require.Equal(t, 1, m.Get(support.OnCustomHost("branded")).Link().Clicks)
	for _, code := range []string{"undated", "theirs"} {
		require.Equal(t, 1, m.Get(harness.LinkPath(code)+"?domain="+fakes.ShlinkDomain).Expect(http.StatusOK).Link().Clicks,
			"it is on its domain")
	}
}

func TestAPullCompletesTheLinksThatAFileBrought(t *testing.T) {
	t.Parallel()
	m := startMover(t, fullShlinkLink())
	support.ImportFile(t, m.User, "url,alias,title,clicks\n"+support.SomePage+",docs/Ab1,Ours,4\n")
	result := m.pull()
	require.Equal(t, "[0 1 4]", result.figures)
	require.Equal(t, map[string]string{atShlink("docs/Ab1"): "Title: “Docs” in Shlink, “Ours” here."}, result.differences)
	require.Regexp(t, `"clicks":3,"imported_clicks":0,.*"max_clicks":6,"used_clicks":4`, m.Get(harness.LinkPath("docs/Ab1")).Body)
}

func TestAPullKeepsToTheQuota(t *testing.T) {
	t.Parallel()
	m := startMover(t, manyShlinkLinks(12, 1)...)
	m.app.MustRun("user", "set", m.Email, "--tier=free")
	result := m.pull()
	require.Equal(t, "[Of Shlink’s 12 links and 12 visits, 10 links and 10 visits are here.]", result.summary)
	require.Contains(t, result.differences[atShlink("c0011")], "10")
	require.Regexp(t, `^End: none in Shlink`, result.differences[atShlink("c0000")])
	m.app.MustRun("user", "set", m.Email, "--tier=premium")
	require.Equal(t, "[Of Shlink’s 12 links and 12 visits, 12 links and 12 visits are here. No link differs.]", m.pull().summary)
}

func TestAPullKeepsABasePathAndMergesNoCodes(t *testing.T) {
	t.Parallel()
	visits := visitsFrom(daysAgo(1), 2, 1)
	m := startMover(t,
		&fakes.ShlinkLink{Code: "abc", BasePath: "/go", LongURL: support.NumberedPage(1), Visits: visits},
		&fakes.ShlinkLink{Code: "Same", LongURL: support.SomePage, Visits: visits[:1]},
		&fakes.ShlinkLink{Code: "same", LongURL: support.SomePage, Visits: visits[1:]},
	)
	m.Alias("same", support.SomePage)
	for range 2 {
		require.Equal(t, map[string]string{
			atShlink("same"): "It was not imported. Its name leads to the link that came from s.example.net/Same.",
		}, m.pull().differences)
	}
	require.Equal(t, []int{2, 1}, []int{m.Link("go/abc").Clicks, m.Link("same").Clicks})
}
