package clients

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/repo"
	"terse/tests/support"
)

func TestShlinkListsRenamesAndDeletesTags(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t)
	shlink.create(fields{"customSlug": "one", "tags": []string{"apple", "Pear"}})
	shlink.create(fields{"customSlug": "two", "tags": []string{"plum", "Pear"}})
	app.WithHeader("User-Agent", support.SlackAgent).Visit("two")
	app.WithHeader("User-Agent", support.SlackAgent).Visit("two")
	app.Visit("one")
	user.AwaitClicks("one", 1)
	names := func(query string) string {
		return fmt.Sprint(decoded[struct{ Tags listOf[string] }](shlink.get("/tags?" + query)).Tags.Data)
	}
	require.Equal(t, "[apple Pear plum]", names(""))
	require.Equal(t, "[apple]", names("orderBy=tag-DESC&itemsPerPage=2&page=2"))
	require.Equal(t, "[Pear]", names("searchTerm=PEA"))
	type info struct {
		Tag            string
		ShortURLsCount int
		VisitsSummary  visitsSummary
	}
	for order, want := range map[string]string{
		"visits-DESC":      "[{Pear 2 {3 1 2}} {plum 1 {2 0 2}} {apple 1 {1 1 0}}]",
		"nonBotVisits-ASC": "[{plum 1 {2 0 2}} {apple 1 {1 1 0}} {Pear 2 {3 1 2}}]",
	} {
		require.Equal(t, want, fmt.Sprint(decoded[struct{ Tags listOf[info] }](shlink.get("/tags/stats?orderBy="+order)).Tags.Data))
	}

	rename := func(from, to string) *harness.Response {
		return shlink.do(http.MethodPut, "/tags", fields{"oldName": from, "newName": to})
	}
	require.Equal(t, "pear", refused(t, rename("apple", "pear"), http.StatusConflict, "tag-conflict")["newName"])
	refused(t, rename("fig", "date"), http.StatusNotFound, "tag-not-found")
	requireInvalid(t, rename("", ""), "oldName", "newName")
	requireInvalid(t, rename("apple", "a,b"), "newName")
	rename("apple", "quince").Expect(http.StatusNoContent)
	shlink.do(http.MethodDelete, "/tags?tags[]=plum&tags[]=fig&tags[]=pear", nil).Expect(http.StatusNoContent)
	require.Equal(t, "[quince]", names(""))
	require.Equal(t, []string{"quince"}, user.Link("one").Tags)
}

type shlinkDomains struct {
	Domains struct {
		Data []struct {
			Domain    string
			IsDefault bool
		}
	}
}

func TestAClientOfTheOldDomainGoesOnMakingLinksThere(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	support.AddDomain(user, "pending.example.org")
	own := strings.TrimPrefix(app.URL, "http://")
	custom := support.CustomHost + strings.TrimPrefix(own, "127.0.0.1")
	onCustom := support.VisitorOf(app, custom)
	old, main := shlinkAs(t, onCustom, user.Key), shlinkAs(t, app.Client, user.Key)

	made := old.create(fields{"customSlug": "same"})
	require.Equal(t, []any{"http://" + custom + "/same", (*string)(nil)}, []any{made.ShortURL, made.Domain})
	require.Equal(t, own, *old.create(fields{"customSlug": "same", "domain": own, "longUrl": support.NumberedPage(1)}).Domain)
	require.Equal(t, custom, *decoded[shortURL](main.get("/short-urls/same?domain=" + custom)).Domain)
	require.Equal(t, support.NumberedPage(1), decoded[shortURL](main.get("/short-urls/same")).LongURL)
	require.Equal(t, support.SomePage, old.list("domain=DEFAULT").Data[0].LongURL)
	require.Equal(t, fmt.Sprintf("{{[{%s true} {%s false}]}}", custom, own), fmt.Sprint(decoded[shlinkDomains](old.get("/domains"))))
	require.Equal(t, fmt.Sprintf("{{[{%s true} {%s false}]}}", own, custom), fmt.Sprint(decoded[shlinkDomains](main.get("/domains"))))
	onCustom.Visit("same").ExpectRedirect(support.SomePage)
	harness.Eventually(t, 1, func() int { return len(main.visits("/domains/" + custom + "/visits").Data) })
	require.Empty(t, main.visits("/domains/DEFAULT/visits").Data)
	require.Contains(t, onCustom.Get("/rest/v3/health").Expect(http.StatusOK).Body, `"pass"`)

	query := url.Values{"signature": {user.Key}, "format": {"simple"}, "action": {"shorturl"}, "url": {support.SomePage}, "keyword": {"y"}}
	require.Equal(t, "http://"+custom+"/y", onCustom.Get("/yourls-api.php?"+query.Encode()).Body)
	expand := "/yourls-api.php?action=expand&format=simple&signature=" + user.Key + "&shorturl="
	require.Equal(t, support.SomePage, onCustom.Get(expand+"same").Body)
	require.Equal(t, support.SomePage, app.Get(expand+"http://"+custom+"/same").Body)

	stranger := shlinkAs(t, onCustom, app.Premium("stranger@example.com").Key)
	require.Equal(t, app.URL+"/mine", stranger.create(fields{"customSlug": "mine"}).ShortURL, "the domain is not theirs")
	onCustom.WithHeader("X-Api-Key", user.Key).Get("/v1/urls").Expect(http.StatusNotFound)
}

func TestShlinkSetsADomainsRedirects(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	shlink, one, two := shlinkAs(t, app.Client, user.Key), support.NumberedPage(1), support.NumberedPage(2)
	set := func(body fields) *harness.Response {
		body["domain"] = cmp.Or[any](body["domain"], support.CustomHost)
		return shlink.do(http.MethodPatch, "/domains/redirects", body)
	}
	require.Equal(t, fields{"baseUrlRedirect": one, "regular404Redirect": two, "invalidShortUrlRedirect": two},
		decoded[fields](set(fields{"baseUrlRedirect": one, "regular404Redirect": nil, "invalidShortUrlRedirect": two})))
	for _, other := range []any{one, nil} {
		requireInvalid(t, set(fields{"regular404Redirect": other, "invalidShortUrlRedirect": two}), "regular404Redirect",
			"invalidShortUrlRedirect")
	}
	requireInvalid(t, set(fields{"baseUrlRedirect": "ftp://example.com"}), "baseUrlRedirect")
	requireInvalid(t, set(fields{"domain": "DEFAULT", "baseUrlRedirect": one}), "domain")
	support.VisitorOf(app, support.CustomHost).Get("/").ExpectRedirect(one)
	support.VisitorOf(app, support.CustomHost).Get("/missing").ExpectRedirect(two)
	require.Equal(t, fields{"baseUrlRedirect": one, "regular404Redirect": nil, "invalidShortUrlRedirect": nil},
		decoded[fields](set(fields{"regular404Redirect": nil})))
}

type shlinkCall struct {
	method, path string
	body         any
	// aimed says that it names one of the workspace's records.
	aimed bool
}

// everyShlinkCall furnishes a workspace, and lists a call to each route that takes a key. Those that destroy come last.
func everyShlinkCall(t *testing.T) (*harness.App, support.Team, []shlinkCall) {
	t.Helper()
	dns := fakes.StartDNS(t)
	app := harness.Start(t, "--no-rate-limits", dns.Flag())
	team := support.NewTeam(t, app, "")
	support.HoldDomain(t, team.Owner, dns, "classified.example.org")
	link := support.Controlled(team.Owner, fields{"custom_alias": "classified", "tags": []string{"classified"}})
	support.VisitTimes(app.Client, link, 1)
	team.Owner.AwaitClicks(link.Code, 1)
	return app, team, []shlinkCall{
		{"GET", "/short-urls", nil, false}, {"GET", "/short-urls/classified", nil, true}, {"GET", "/short-urls/classified/visits", nil, true},
		{"GET", "/short-urls/classified/redirect-rules", nil, true}, {"GET", "/tags", nil, false}, {"GET", "/tags/stats", nil, false},
		{"GET", "/tags/classified/visits", nil, true}, {"GET", "/visits", nil, false}, {"GET", "/visits/non-orphan", nil, false},
		{"GET", "/visits/orphan", nil, false}, {"GET", "/domains", nil, false}, {"GET", "/domains/classified.example.org/visits", nil, true},
		{"GET", "/short-urls/shorten?longUrl=" + support.NumberedPage(1), nil, false},
		{"POST", "/short-urls", fields{"longUrl": support.SomePage, "findIfExists": true}, false},
		{"PATCH", "/short-urls/classified", fields{"title": "New"}, true},
		{"POST", "/short-urls/classified/redirect-rules", fields{"redirectRules": []fields{rule(support.SomePage, "language", "de")}}, true},
		{"PATCH", "/domains/redirects", fields{"domain": "classified.example.org", "baseUrlRedirect": support.SomePage}, true},
		{"PUT", "/tags", fields{"oldName": "classified", "newName": "Classified"}, true},
		{"DELETE", "/tags?tags[]=classified", nil, false}, {"DELETE", "/visits/orphan", nil, false},
		{"DELETE", "/short-urls/classified/visits", nil, true}, {"DELETE", "/short-urls/classified", nil, true},
	}
}

func TestEveryRouteInShlinksDescriptionAnswersAsDescribed(t *testing.T) {
	t.Parallel()
	repo.ReadCase(t, "data/shlink-api/swagger.json")
	app, team, calls := everyShlinkCall(t)
	shlink := shlinkAs(t, app.Client, team.Owner.Key)
	for _, path := range []string{"/classified", "/classified/track", "/rest/health"} {
		shlink.description.Check(http.MethodGet, path, app.Get(path))
	}
	for _, call := range calls {
		require.Less(t, shlink.do(call.method, call.path, call.body).Status, 300, call)
	}
	refused(t, shlink.get("/mercure-info"), http.StatusNotImplemented, "mercure-not-configured")
	require.Empty(t, shlink.description.Untried())
}

func TestShlinksRoutesHoldStrangersReadersAndViewersBack(t *testing.T) {
	t.Parallel()
	app, team, calls := everyShlinkCall(t)
	state := func() string { return team.Owner.Get("/v1/urls").Body + team.Owner.Get("/v1/domains").Body }
	before := state()
	nobody, stranger := shlinkAs(t, app.Client, ""), shlinkAs(t, app.Client, app.Premium("stranger@example.com").Key)
	owner, readOnlyKey := shlinkAs(t, app.Client, team.Owner.Key), support.ReadOnlyKey(t, app, team.Owner)
	for _, call := range calls {
		refused(t, nobody.do(call.method, call.path, call.body), http.StatusUnauthorized, "missing-authentication")
		if answer := stranger.do(call.method, call.path, call.body); call.aimed {
			answer.Expect(http.StatusNotFound)
		} else {
			require.Less(t, answer.Status, 300, call)
			require.NotRegexp(t, `classified|"total":[^0]`, answer.Body, call)
		}
		for _, key := range []string{readOnlyKey, team.Viewer.Key} {
			owner.client = app.WithHeader("X-Api-Key", key)
			if answer := owner.do(call.method, call.path, call.body); call.method == "GET" && !strings.Contains(call.path, "shorten") {
				answer.Expect(http.StatusOK)
			} else if call.path[:5] == "/tags" {
				refused(t, answer, http.StatusForbidden, "forbidden-tag-operation")
			} else {
				answer.ExpectProblem(http.StatusForbidden, "forbidden")
			}
		}
	}
	require.Equal(t, before, state())
}

func TestEveryDoorKeepsTheQuotaAndTheRate(t *testing.T) {
	t.Parallel()
	app := support.StartLimited(t)
	user := app.User("pat@example.com")
	shlink, yourls := shlinkAs(t, app.Client, user.Key), yourlsAs(app.Client, user.Key)
	made := 0
	doors := []func() (status int, body string){
		func() (int, string) {
			answer := shlink.do(http.MethodPost, "/short-urls", fields{"longUrl": support.NumberedPage(made)})
			return answer.Status, answer.Body
		},
		func() (int, string) {
			answer := shlink.get("/short-urls/shorten?longUrl=" + support.NumberedPage(made))
			return answer.Status, answer.Body
		},
		func() (int, string) {
			answer := yourls.get("shorturl", "url", support.NumberedPage(made))
			return answer.Status, answer.Body
		},
		func() (int, string) {
			result := callTool(user.Client, "create_link", fields{"long_url": support.NumberedPage(made)})
			return 0, result.Content[0].Text
		},
	}
	for ; made < 24; made++ {
		switch status, body := doors[made%len(doors)](); {
		case made < 10:
			require.Contains(t, []int{0, http.StatusOK}, status, body)
		case made < 20:
			require.Contains(t, []int{0, http.StatusForbidden}, status)
			require.Contains(t, body, "quota-exceeded")
		default:
			require.Contains(t, []int{0, http.StatusTooManyRequests}, status)
			require.Contains(t, body, "rate-limited")
		}
	}
	require.Equal(t, 10, user.Me().URLCount)
	support.RequireRetryAfter(t, yourls.get("shorturl", "url", support.SomePage))
}
