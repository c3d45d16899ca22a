package clients

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestShlinkMakesReadsEditsAndDeletesALink(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t)
	since, until := time.Now().Add(-time.Hour).Truncate(time.Second), time.Now().Add(48*time.Hour).Truncate(time.Second)
	made := shlink.create(fields{
		"customSlug": "install", "pathPrefix": "docs/", "title": "Install", "tags": []string{"b", "a"}, "maxVisits": 7,
		"validSince": since.In(time.FixedZone("", 7200)), "validUntil": until, "crawlable": false, "validateUrl": true,
	})
	require.Equal(t, app.URL+"/docs/install", made.ShortURL)
	require.Equal(t, []any{"Install", 7, []string{"b", "a"}, true}, []any{*made.Title, *made.Meta.MaxVisits, made.Tags, made.ForwardQuery})
	require.True(t, since.Equal(*made.Meta.ValidSince) && until.Equal(*made.Meta.ValidUntil))
	require.Nil(t, made.Domain)
	app.Visit("docs/install?from=mail").ExpectRedirect(support.SomePage + "?from=mail")
	user.AwaitClicks("docs/install", 1)

	made.VisitsSummary = visitsSummary{1, 1, 0}
	for _, path := range []string{"docs/install", "docs%2Finstall", "docs/install?domain=DEFAULT"} {
		require.Equal(t, made, decoded[shortURL](shlink.get("/short-urls/"+path)), path)
	}
	require.Equal(t, made, decoded[shortURL](shlink.client.Get("/rest/v2/short-urls/docs/install")))

	edited := shlink.edit("docs/install", fields{"longUrl": support.NumberedPage(2), "maxVisits": nil, "validSince": nil, "title": nil})
	require.Equal(t, []any{(*int)(nil), (*time.Time)(nil), (*string)(nil)}, []any{edited.Meta.MaxVisits, edited.Meta.ValidSince, edited.Title})
	require.Equal(t, []any{made.Tags, made.Meta.ValidUntil}, []any{edited.Tags, edited.Meta.ValidUntil}, "what was not sent stays")
	require.False(t, shlink.edit("docs/install", fields{"forwardQuery": false}).ForwardQuery)
	app.Visit("docs/install?from=mail").ExpectRedirect(support.NumberedPage(2))

	shlink.do(http.MethodDelete, "/short-urls/docs/install", nil).Expect(http.StatusNoContent)
	require.Equal(t, "docs/install", refused(t, shlink.get("/short-urls/docs/install"), http.StatusNotFound,
		"short-url-not-found")["shortCode"])
	app.Visit("docs/install").Expect(http.StatusGone)
}

func TestShlinksFormSendsBackAnEndWithoutChangingIt(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	shlink := shlinkAs(t, app.Client, user.Key)
	made := shlink.create(fields{})
	require.WithinDuration(t, time.Now().Add(30*support.OneDay), *made.Meta.ValidUntil, time.Minute, "the tier's end is not hidden")
	shlink.edit(made.ShortCode, fields{"title": "One", "validUntil": made.Meta.ValidUntil})
	app.MustRun("user", "set", user.Email, "--tier=premium")
	require.Nil(t, user.Link(made.ShortCode).ExpiresAt, "the end had not become the owner's choice")

	ended := shlink.create(fields{"validUntil": time.Now().Add(time.Hour)})
	app.Clock.Advance(2 * time.Hour)
	require.Equal(t, "Two", *shlink.edit(ended.ShortCode, fields{"title": "Two", "validUntil": ended.Meta.ValidUntil}).Title)
	app.Visit(ended.ShortCode).Expect(http.StatusGone)
}

func TestShlinkGeneratesCodesAsAsked(t *testing.T) {
	t.Parallel()
	app, _, shlink := startShlinkAPI(t)
	for pattern, body := range map[string]fields{
		`^\w{6}$`: {"shortCodeLength": 4}, `^\w{12}$`: {"shortCodeLength": "12"}, `^mail-\w{6}$`: {"pathPrefix": "mail-"},
		`^chosen$`: {"customSlug": "/chosen/", "shortCodeLength": 20},
	} {
		code := shlink.create(body).ShortCode
		require.Regexp(t, pattern, code)
		app.Visit(code).ExpectRedirect(support.SomePage)
	}
}

func TestShlinkFindsAnExistingLinkOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	_, user, shlink := startShlinkAPI(t)
	tagged := shlink.create(fields{"tags": []string{"a", "b"}, "maxVisits": 5, "customSlug": "tagged"})
	first, second := shlink.create(fields{}), shlink.create(fields{})
	require.NotEqual(t, first.ShortCode, second.ShortCode)
	support.Controlled(user, fields{"password": "open sesame"})
	find := func(body fields) string {
		body["findIfExists"] = true
		return shlink.create(body).ShortCode
	}
	require.Equal(t, second.ShortCode, find(fields{}), "the newest, and not the one with a password")
	require.Equal(t, tagged.ShortCode, find(fields{"tags": []string{"B", "a"}}))
	require.Equal(t, tagged.ShortCode, find(fields{"customSlug": "tagged", "maxVisits": 5}))
	require.Equal(t, 4, user.Me().URLCount)
	for _, other := range []fields{{"tags": []string{"a"}}, {"maxVisits": 6}, {"longUrl": support.NumberedPage(1)}, {"customSlug": "new"}} {
		find(other)
	}
	require.Equal(t, 8, user.Me().URLCount)
	taken := shlink.do(http.MethodPost, "/short-urls",
		fields{"longUrl": support.NumberedPage(9), "customSlug": "tagged", "findIfExists": true})
	require.Equal(t, "tagged", refused(t, taken, http.StatusBadRequest, "non-unique-slug")["customSlug"])
}

func TestShlinkRefusesWhatItCannotApplyAndNamesIt(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t)
	app.MustRun("block", "add", "bad.example")
	for _, wrong := range []struct {
		element string
		value   any
	}{
		{"longUrl", nil}, {"longUrl", 5}, {"longUrl", "javascript:alert(1)"}, {"longUrl", "https://bad.example/x"},
		{"maxVisits", 0}, {"maxVisits", -1}, {"maxVisits", 1.5}, {"maxVisits", "many"}, {"validUntil", "soon"},
		{"validUntil", "2020-01-01T00:00:00+00:00"}, {"validSince", 12}, {"customSlug", "a b"}, {"customSlug", "rest"},
		{"domain", "other.example.org"}, {"tags", "one"}, {"forwardQuery", "perhaps"}, {"findIfExists", 7},
		{"deviceLongUrls", fields{"ios": support.SomePage}},
	} {
		body := fields{"longUrl": support.SomePage, wrong.element: wrong.value}
		requireInvalid(t, shlink.do(http.MethodPost, "/short-urls", body), wrong.element)
	}
	for _, body := range []string{`{"longUrl":`, `[]`, `"text"`} {
		requireInvalid(t, shlink.do(http.MethodPost, "/short-urls", body))
	}
	for query, element := range map[string]string{
		"page=0": "page", "itemsPerPage=x": "itemsPerPage", "orderBy=colour-ASC": "orderBy", "tagsMode=some": "tagsMode",
		"startDate=yesterday": "startDate", "apiKeyName=tests": "apiKeyName", "searchTerm=%00": "searchTerm", "tags[]=%00": "tags",
	} {
		requireInvalid(t, shlink.get("/short-urls?"+query), element)
	}
	require.Zero(t, user.Me().URLCount)
	refused(t, shlink.client.Get("/rest/v3/nothing"), http.StatusNotFound, "not-found")
	for _, code := range []string{"%00", "%ff", "a?domain=%00", "a?domain=not%20a%20host"} {
		refused(t, shlink.get("/short-urls/"+code), http.StatusNotFound, "short-url-not-found")
	}
}

func TestShlinkTakesFormsAndShortensByGET(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t)
	shlink.client = shlink.client.WithHeader("Content-Type", "application/x-www-form-urlencoded")
	form := url.Values{"longUrl": {support.SomePage}, "tags[]": {"a", "b"}, "maxVisits": {"3"}, "forwardQuery": {"false"}}
	made := decoded[shortURL](shlink.do(http.MethodPost, "/short-urls", form.Encode()))
	require.Equal(t, []any{[]string{"a", "b"}, 3, false}, []any{made.Tags, *made.Meta.MaxVisits, made.ForwardQuery})
	curl := decoded[shortURL](shlink.do(http.MethodPost, "/short-urls", `{"longUrl": "https://example.com/?a=1&b=2"}`))
	require.Equal(t, "https://example.com/?a=1&b=2", curl.LongURL)

	shlink.client = app.Client
	path := "/short-urls/shorten?" + url.Values{"apiKey": {user.Key}, "longUrl": {support.SomePage}}.Encode()
	require.Equal(t, support.SomePage, decoded[shortURL](shlink.get(path)).LongURL)
	app.Get(shlink.get(path + "&format=txt").Expect(http.StatusOK).Body).ExpectRedirect(support.SomePage)
	require.Equal(t, "https://shlink.io/api/error/invalid-data", shlink.get(path+"%00&format=txt").Expect(http.StatusBadRequest).Body)
	refused(t, shlink.get("/short-urls?apiKey="+user.Key), http.StatusUnauthorized, "missing-authentication")
	refused(t, shlink.get("/short-urls/shorten?apiKey=x"+user.Key), http.StatusUnauthorized, "invalid-api-key")
	require.NotContains(t, app.Log.String(), user.Key)
}

func TestShlinkFiltersOrdersAndPagesLinks(t *testing.T) {
	t.Parallel()
	app, user, shlink := startShlinkAPI(t)
	start := time.Now().Truncate(time.Second).Add(time.Second / 2)
	for i, body := range []fields{
		{"customSlug": "c", "longUrl": "https://example.com/2", "title": "beta", "tags": []string{"x", "y"}, "maxVisits": 1},
		{"customSlug": "a", "longUrl": "https://example.com/3", "title": "Gamma", "tags": []string{"x"}, "validUntil": start.Add(time.Hour)},
		{"customSlug": "B", "longUrl": "https://example.com/1", "title": "Alpha", "tags": []string{"y"}},
		{"customSlug": "d", "longUrl": "https://example.com/4"},
	} {
		app.Clock.Freeze(start.Add(time.Duration(i) * time.Minute))
		shlink.create(body)
	}
	for range 3 {
		app.WithHeader("User-Agent", support.SlackAgent).Visit("d").Expect(http.StatusFound)
	}
	for _, code := range []string{"c", "B", "B"} {
		app.Visit(code).Expect(http.StatusFound)
	}
	user.AwaitClicks("B", 2)
	app.Clock.Advance(2 * time.Hour)

	minute := func(n int) string {
		return url.QueryEscape(start.Add(time.Duration(n) * time.Minute).Format(time.RFC3339))
	}
	for query, want := range map[string]string{
		"": "[d B a c]", "orderBy=dateCreated-ASC": "[c a B d]", "orderBy=shortCode-ASC": "[a B c d]", "orderBy=longUrl-DESC": "[d a c B]",
		"orderBy=title-ASC": "[d B c a]", "orderBy=visits-DESC": "[d B c a]", "orderBy=nonBotVisits-DESC&itemsPerPage=2": "[B c]",
		"orderBy=visits-ASC&itemsPerPage=3&page=2": "[d]", "itemsPerPage=-1": "[d B a c]", "page=9": "[]",
		"searchTerm=gamma": "[a]", "tags[]=x&tags[]=Y": "[B a c]", "tags[]=x&tags[]=y&tagsMode=all": "[c]", "tags[0]=x": "[a c]",
		"excludeTags[]=x&excludeTags[]=y": "[d]", "excludeTags[]=x&excludeTags[]=y&excludeTagsMode=all": "[d B a]",
		"startDate=" + minute(1) + "&endDate=" + minute(2): "[B a]", "excludeMaxVisitsReached=true": "[d B a]",
		"excludePastValidUntil=true": "[d B c]", "excludePastValidUntil=false": "[d B a c]", "domain=DEFAULT": "[d B a c]",
		"domain=other.example.org": "[]", "endDate=9999-12-31T23:59:59-05:00": "[d B a c]",
	} {
		require.Equal(t, want, fmt.Sprint(shlink.codes(query)), query)
	}
	require.Equal(t, pagination{2, 2, 3, 1, 4}, shlink.list("itemsPerPage=3&page=2").Pagination)
	require.Equal(t, pagination{1, 1, 10, 0, 0}, shlink.list("searchTerm=nothing").Pagination)
	require.Equal(t, visitsSummary{Total: 3, Bots: 3}, shlink.list("").Data[0].VisitsSummary)
}

func TestShlinkGivesAllLinksOnOnePage(t *testing.T) {
	t.Parallel()
	_, user, shlink := startShlinkAPI(t)
	file, want := "url,alias\n", []string{}
	for i := range 450 {
		want = append(want, fmt.Sprintf("n%03d", i))
		file += fmt.Sprintf("%s,%s\n", support.SomePage, want[i])
	}
	support.ImportFile(t, user, file)
	require.Equal(t, want, shlink.codes("itemsPerPage=-1&orderBy=shortCode-ASC"))
	require.Len(t, shlink.codes(""), 10)
}

func rule(longURL string, typesAndValues ...string) fields {
	conditions := []fields{}
	for i := 0; i < len(typesAndValues); i += 2 {
		conditions = append(conditions, fields{"type": typesAndValues[i], "matchKey": nil, "matchValue": typesAndValues[i+1]})
	}
	return fields{"longUrl": longURL, "conditions": conditions}
}

func TestShlinksRulesSendVisitorsAndRefuseTheRest(t *testing.T) {
	t.Parallel()
	app, _, shlink := startShlinkAPI(t, support.PlaceFlags()...)
	const path = "/short-urls/go/redirect-rules"
	shlink.create(fields{"customSlug": "go"})
	set := func(rules ...fields) *harness.Response {
		return shlink.do(http.MethodPost, path, fields{"redirectRules": rules})
	}
	saved := set(
		rule(support.NumberedPage(1), "device", "ios", "language", "de-DE"), rule(support.NumberedPage(2), "device", "mobile"),
		rule(support.NumberedPage(3), "geolocation-country-code", "FR"),
	).Expect(http.StatusOK).Body
	require.Contains(t, saved, `"priority":2,"conditions":[{"type":"device","matchKey":null,"matchValue":"mobile"}]`)
	phone := app.WithHeader("User-Agent", support.IPhoneAgent)
	phone.WithHeader("Accept-Language", "de-DE").Visit("go").ExpectRedirect(support.NumberedPage(1))
	phone.Visit("go").ExpectRedirect(support.NumberedPage(2))
	support.VisitorIn(app.Client, "FR", "", "").Visit("go").ExpectRedirect(support.NumberedPage(3))
	app.Visit("go").ExpectRedirect(support.SomePage)
	require.True(t, shlink.list("").Data[0].HasRedirectRules)

	for _, unusable := range [][]string{
		{"device", "ios", "ip-address", "10.0.0.0/8"}, {"query-param", "a"}, {"geolocation-city-name", "Paris"}, {"browser", "firefox"},
		{"before-date", "2030-01-01T00:00:00Z"}, {"language", "de", "language", "fr"}, {"device", "fridge"}, {"device", "ios", "language", ""},
		{},
	} {
		requireInvalid(t, set(rule(support.SomePage, unusable...)), "redirectRules")
	}
	requireInvalid(t, set(rule("http://127.0.0.2/", "device", "ios")), "redirectRules")
	require.Equal(t, saved, shlink.get(path).Body)
	require.Contains(t, set().Expect(http.StatusOK).Body, `"redirectRules":[]`)
}

func TestRulesThatShlinksClientSendsBackStayAsTheyWere(t *testing.T) {
	t.Parallel()
	_, user, shlink := startShlinkAPI(t)
	link := support.Controlled(user, fields{"rules": []fields{
		{"url": support.NumberedPage(1), "countries": []string{"DE", "AT", "CH", "LI", "LU"},
			"languages": []string{"de", "fr", "it", "en", "rm"}},
		{"url": support.NumberedPage(2), "devices": []string{"Mobile"}},
		{"url": support.NumberedPage(3), "devices": []string{"TV"}, "systems": []string{"webOS"}},
	}})
	stored := func() []any { return decoded[struct{ Rules []any }](user.Get(harness.LinkPath(link.Code))).Rules }
	before, path := stored(), "/short-urls/"+link.Code+"/redirect-rules"
	given := decoded[struct{ RedirectRules []fields }](shlink.get(path)).RedirectRules
	require.Len(t, given, 27)
	shlink.do(http.MethodPost, path, fields{"redirectRules": append(given, rule(support.SomePage, "device", "linux"))}).Expect(http.StatusOK)
	require.Equal(t, append(before, fields{"url": support.SomePage, "systems": []any{"Linux"}}), stored())
}
