package clients

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

const yourlsPath = "/yourls-api.php"

type yourlsClient struct {
	*harness.Client
	key string
}

func yourlsAs(client *harness.Client, key string) yourlsClient { return yourlsClient{client, key} }

func (y yourlsClient) values(action string, pairs ...string) url.Values {
	values := url.Values{"signature": {y.key}, "action": {action}, "format": {"json"}}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return values
}

func (y yourlsClient) get(action string, pairs ...string) *harness.Response {
	return y.Get(yourlsPath + "?" + y.values(action, pairs...).Encode())
}

func membersOf(answer *harness.Response, status int) (members fields) {
	answer.Expect(status).Decode(&members)
	return members
}

func TestYOURLSShortensAndSaysWhyNot(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	app.MustRun("block", "add", "bad.example")
	yourls := yourlsAs(app.Client, user.Key)
	made := membersOf(yourls.get("shorturl", "url", support.SomePage, "keyword", "ozh", "title", "A\n page"), http.StatusOK)
	about := fields{
		"keyword": "ozh", "url": support.SomePage, "title": "A page", "ip": "", "date": user.Link("ozh").CreatedAt.Format(time.DateTime),
	}
	require.Equal(t, fields{
		"status": "success", "code": "", "errorCode": "", "statusCode": "200", "message": support.SomePage + " added to database",
		"title": "A page", "shorturl": app.URL + "/ozh", "url": about,
	}, made)
	app.Visit("ozh").ExpectRedirect(support.SomePage)

	again := membersOf(yourls.get("shorturl", "url", support.SomePage, "title", "Other"), http.StatusConflict)
	require.Equal(t, []any{"fail", "error:url", app.URL + "/ozh"}, []any{again["status"], again["code"], again["shorturl"]})
	require.Equal(t, app.URL+"/ozh", yourls.get("shorturl", "url", support.SomePage, "format", "simple").Body)
	for _, wrong := range [][3]string{
		{"error:nourl", "", ""}, {"error:nourl", "javascript:alert(1)", ""}, {"error:noloop", app.URL + "/ozh", ""},
		{"error:keyword", support.NumberedPage(1), "OZH"}, {"error:keyword", support.NumberedPage(1), "admin"},
		{"error:unsafe-destination", "https://bad.example/", ""},
	} {
		answer := membersOf(yourls.get("shorturl", "url", wrong[1], "keyword", wrong[2]), http.StatusBadRequest)
		require.Equal(t, []any{"fail", wrong[0], "400", "400"},
			[]any{answer["status"], answer["code"], answer["errorCode"], answer["statusCode"]})
	}
	require.Equal(t, 1, user.Me().URLCount)
	require.Equal(t, fields{"errorCode": "400", "message": `Unknown or missing "action" parameter`},
		membersOf(yourls.get("delete"), http.StatusBadRequest))
}

func TestYOURLSReportsOnTheKeysWorkspaceAlone(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	support.ImportFile(t, user, "keyword,url,title,timestamp,clicks\n"+
		"old,https://example.com/old,Old,2020-01-02 03:04:05,7\nquiet,https://example.com/quiet,,2021-01-01 00:00:00,0\n")
	support.VisitTimes(app.Client, user.Alias("new", support.SomePage), 2)
	support.VisitTimes(app.Client, user.Link("old"), 1)
	user.AwaitClicks("old", 1)
	yourls := yourlsAs(app.Client, support.ReadOnlyKey(t, app, user))

	for _, name := range []string{"old", app.URL + "/old"} {
		require.Equal(t, fields{
			"keyword": "old", "shorturl": app.URL + "/old", "longurl": "https://example.com/old", "title": "Old", "message": "success",
			"statusCode": "200",
		}, membersOf(yourls.get("expand", "shorturl", name), http.StatusOK))
	}
	require.Equal(t, fields{
		"shorturl": app.URL + "/old", "url": "https://example.com/old", "title": "Old", "timestamp": "2020-01-02 03:04:05", "ip": "",
		"clicks": 8.0,
	}, membersOf(yourls.get("url-stats", "shorturl", "old"), http.StatusOK)["link"])
	totals := fields{"total_links": 3.0, "total_clicks": 10.0}
	require.Equal(t, totals, membersOf(yourls.get("db-stats"), http.StatusOK)["db-stats"])
	require.Equal(t, fields{"stats": totals, "statusCode": "200", "message": "success"}, membersOf(yourls.get("stats"), http.StatusOK))
	ranked := func(pairs ...string) (order string) {
		entry := regexp.MustCompile(`"link_(\d)":\{"shorturl":"[^"]*/(\w+)"`)
		for _, found := range entry.FindAllStringSubmatch(yourls.get("stats", pairs...).Body, -1) {
			order += found[1] + found[2] + " "
		}
		return order
	}
	require.Equal(t, "1old 2new 3quiet ", ranked("limit", "9"))
	require.Equal(t, "1quiet 2new ", ranked("filter", "bottom", "limit", "2"))
	require.Equal(t, "1quiet 2old ", ranked("filter", "last", "limit", "2", "start", "1"))
	require.Len(t, strings.Fields(ranked("filter", "rand", "limit", "2", "start", "-4")), 2)
	require.Regexp(t, `^\d+\.\d+`, membersOf(yourls.get("version"), http.StatusOK)["version"])
	for _, longURL := range []string{support.SomePage, support.NumberedPage(1)} {
		require.Equal(t, "error:forbidden", membersOf(yourls.get("shorturl", "url", longURL), http.StatusForbidden)["code"], "a GET writes too")
	}

	stranger := yourlsAs(app.Client, app.Premium("stranger@example.com").Key)
	for _, name := range []string{"old", app.URL + "/old", "", "\x00", "https://elsewhere.example/old"} {
		require.Equal(t, "404", membersOf(stranger.get("expand", "shorturl", name), http.StatusNotFound)["errorCode"])
		require.Equal(t, fields{"statusCode": "404", "message": "Error: short URL not found"},
			membersOf(stranger.get("url-stats", "shorturl", name), http.StatusNotFound))
	}
	require.JSONEq(t, `{"stats": {"total_links": 0, "total_clicks": 0}, "statusCode": "200", "message": "success"}`,
		stranger.get("stats", "limit", "9").Body)
	require.NotContains(t, stranger.get("shorturl", "url", support.SomePage).Expect(http.StatusOK).Body, "/new")
}

func TestYOURLSFormatsKeepTextAsText(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	const title = support.Hostile + "</title>]]>"
	support.Controlled(user, fields{"custom_alias": "a", "title": title})
	yourls := yourlsAs(app.Client, user.Key)
	for _, format := range []string{"xml", ""} {
		var parsed struct {
			XMLName xml.Name
			Title   string `xml:"links>link_1>title"`
			Links   int    `xml:"stats>total_links"`
		}
		answer := yourls.get("stats", "limit", "1", "format", format)
		require.NoError(t, xml.Unmarshal([]byte(answer.Body), &parsed))
		require.Equal(t, []any{"root", title, 1}, []any{parsed.XMLName.Local, parsed.Title, parsed.Links})
		require.Contains(t, answer.Header.Get("Content-Type"), "application/xml")
	}
	script := yourls.get("expand", "shorturl", "a", "format", "jsonp", "callback", "jQuery.done_1")
	require.Regexp(t, `^jQuery\.done_1\(\{[^<]*"callback":"jQuery.done_1"\}\)$`, script.Body)
	require.Contains(t, script.Header.Get("Content-Type"), "application/javascript")
	for _, callback := range []string{"alert(1);a", "", "a\n"} {
		require.NotContains(t, yourls.get("version", "format", "jsonp", "callback", callback).Expect(http.StatusBadRequest).Body, "alert")
	}
	plain := yourls.get("expand", "shorturl", "a", "format", "simple")
	require.Equal(t, []string{support.SomePage, "nosniff", "no-store"},
		[]string{plain.Body, plain.Header.Get("X-Content-Type-Options"), plain.Header.Get("Cache-Control")})
}

func TestYOURLSTakesAKeyInAnyOfItsPlacesAndLogsNone(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	yourls := yourlsAs(app.Client, user.Key)
	post := app.WithHeader("Content-Type", "application/x-www-form-urlencoded")
	post.Do(http.MethodPost, yourlsPath, yourls.values("shorturl", "url", support.SomePage).Encode()).Expect(http.StatusOK)
	var form strings.Builder
	asUser := yourls.values("shorturl", "url", support.NumberedPage(1), "signature", "", "username", "pat", "password", user.Key)
	for name, values := range asUser {
		_, _ = fmt.Fprintf(&form, "--b\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s\r\n", name, values[0])
	}
	app.WithHeader("Content-Type", "multipart/form-data; boundary=b").
		Do(http.MethodPost, yourlsPath, form.String()+"--b--").Expect(http.StatusOK)
	require.Equal(t, 2, user.Me().URLCount)

	for message, pairs := range map[string][]string{
		"^Please log in$": {"signature", user.Key + "x"}, "^Invalid username or password$": {"signature", "", "username", "a", "password", "b"},
		"time-limited.*in the clear": {"timestamp", "1700000000"},
	} {
		answer := membersOf(yourls.get("db-stats", pairs...), http.StatusForbidden)
		require.Regexp(t, message, answer["message"])
		require.Equal(t, "403", answer["errorCode"])
	}
	app.SignIn(user).Get(yourlsPath + "?action=db-stats").Expect(http.StatusForbidden)
	app.Do(http.MethodPost, yourlsPath+"?"+yourls.values("version").Encode(), strings.Repeat("a", 70_000)).
		Expect(http.StatusRequestEntityTooLarge)
	require.Contains(t, app.Log.String(), "route="+yourlsPath)
	require.NotContains(t, app.Log.String(), user.Key)
}
