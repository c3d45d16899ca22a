package visits

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/static"
	"terse/tests/harness"
	"terse/tests/support"
)

const (
	iPhone   = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 Version/18.6 Mobile/15E148 Safari/604.1"
	unfurler = "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"
)

var everyKind = map[string]harness.Fields{
	"plain": {}, "Café": {"long_url": "https://bücher.example/a b?c=é#d"}, "deleted": {}, "a/b.pdf": {},
	"blocked": {"long_url": "https://blocked.example/"},
	"docs":    {"forward_path": true, "forward_query": true},
	"moved":   {"redirect_status": 308},
	"locked":  {"password": "sesame"},
	"twice":   {"max_clicks": 2, "fallback_url": fallbackPage},
	"later":   {"starts_at": "2100-01-01"},
	"tracked": {"track_conversions": true},
	"card":    {"preview": harness.Fields{"title": support.Hostile}},
	"in-app":  {"long_url": "myapp://open", "web_url": support.SomePage},
	"routed": {"rules": []harness.Fields{
		{"systems": []string{"iOS"}, "url": support.NumberedPage(1)}, {"countries": []string{"DE"}, "url": support.NumberedPage(2)},
		{"languages": []string{"fr"}, "url": support.NumberedPage(3)},
	}},
}

// twin is one of two installations with the same links, each visited through one kind of listener.
type twin struct {
	*wire
	visitor *harness.Client
	owner   *harness.User
}

func startTwins(t *testing.T) (standard, fast twin) {
	now := time.Now()
	start := func(role string) twin {
		app, pat, dns := support.StartWithDNS(t,
			append(support.PlaceFlags(), support.SameHost, "--no-rate-limits", "--allow-schemes=myapp", "--edge-lifetime=5m")...)
		app.Clock.Freeze(now)
		for _, alias := range slices.Sorted(maps.Keys(everyKind)) {
			fields := harness.Fields{"custom_alias": alias}
			maps.Copy(fields, everyKind[alias])
			support.Controlled(pat, fields)
		}
		pat.Delete("deleted").Expect(http.StatusNoContent)
		app.MustRun("block", "add", "blocked.example")
		domain := support.HoldDomain(t, pat, dns, support.CustomHost)
		pat.Do(http.MethodPatch, domain.Path(), harness.Fields{"root_url": support.NumberedPage(4)}).Expect(http.StatusOK)
		support.AliasOn(pat, support.CustomHost, "plain", support.NumberedPage(5))
		node := app.Another("--role=" + role)
		return twin{dial(t, node.URL), node.Client, pat}
	}
	return start("all"), start("redirect")
}

// clicks is the whole click log, in no order of time, since the clock stands still.
func (w twin) clicks() []string {
	support.AwaitFolded(w.visitor, w.owner)
	rows := strings.Split(w.owner.Get("/v1/clicks.csv").Expect(http.StatusOK).Body, "\n")
	marker := w.owner.List("q=Marker").Items[0].Code
	rows = slices.DeleteFunc(rows, func(row string) bool { return strings.Contains(row, marker) })
	return slices.Sorted(slices.Values(rows))
}

func TestBothListenersGiveTheSameAnswersToATableOfVisits(t *testing.T) {
	t.Parallel()
	standard, fast := startTwins(t)
	const post, page = http.MethodPost, support.SomePage
	with := func(headers ...string) []string { return headers }
	large := strings.Repeat("x", 300_000)
	for _, row := range []struct {
		sent
		status   int
		location string
	}{
		{sent{target: "/plain"}, 302, page},
		{sent{target: "/PLAIN).?qr=1"}, 302, page},
		{sent{target: "/%70lain", headers: with("Referer: https://t.co/", "referer: https://second.example/")}, 302, page},
		{sent{target: "/plain", method: http.MethodHead}, 302, page},
		{sent{target: "/plain", protocol: "HTTP/1.0"}, 302, page},
		{sent{target: "/plain", headers: with("sec-purpose: prefetch")}, 302, page},
		{sent{target: "/plain", headers: with("User-Agent: " + iPhone)}, 302, page},
		{sent{target: "/plain", headers: with("X-Forwarded-For: 8.8.8.8", "X-Forwarded-For: 5.9.0.1, 127.0.0.9")}, 302, page},
		{sent{target: "/plain", headers: with("X-Country: fr", "X-Region: Bretagne", "X-City: Saint-Malo")}, 302, page},
		{sent{target: "/plain", headers: with("Cookie: a=" + large[:60_000])}, 302, page},
		{sent{target: "/plain", body: "ignored"}, 302, page},
		{sent{target: "http://" + support.CustomHost + "/plain"}, 302, support.NumberedPage(5)},
		{sent{target: "/plain", host: "GO.example.org.:443"}, 302, support.NumberedPage(5)},
		{sent{target: "/", host: support.CustomHost}, 302, support.NumberedPage(4)},
		{sent{target: "/plain", host: "www." + support.CustomHost}, 404, ""},
		{sent{target: "/caf%C3%A9"}, 302, "https://xn--bcher-kva.example/a%20b?c=%C3%A9#d"},
		{sent{target: "/CAFÉ"}, 302, "https://xn--bcher-kva.example/a%20b?c=%C3%A9#d"},
		{sent{target: "/a/b.pdf"}, 302, page},
		{sent{target: "/docs/a%2Fb//c+d?x=%zz&y"}, 302, page + "/a%2Fb//c+d?x=%zz&y"},
		{sent{target: "/docs/../plain"}, 404, ""},
		{sent{target: "//plain"}, 404, ""},
		{sent{target: "/plain#part"}, 404, ""},
		{sent{target: "/plain+"}, 200, ""},
		{sent{target: "/plain/track"}, 200, ""},
		{sent{target: "/nothing"}, 404, ""},
		{sent{target: "/nothing", method: http.MethodHead}, 404, ""},
		{sent{target: "/deleted"}, 410, ""},
		{sent{target: "/blocked"}, 403, ""},
		{sent{target: "/later"}, 404, ""},
		{sent{target: "/tracked"}, 302, page + "?terse_id="},
		{sent{target: "/card", agent: unfurler}, 200, ""},
		{sent{target: "/in-app"}, 200, ""},
		{sent{target: "/routed", agent: iPhone}, 302, support.NumberedPage(1)},
		{sent{target: "/routed", headers: with("X-Country: DE")}, 302, support.NumberedPage(2)},
		{sent{target: "/routed", headers: with(formType), trailer: "X-Country: DE"}, 302, page},
		{sent{target: "/routed", headers: with("Accept-Language: fr-CH")}, 302, support.NumberedPage(3)},
		{sent{target: "/twice", method: http.MethodHead}, 200, ""},
		{sent{target: "/twice"}, 302, page},
		{sent{target: "/twice"}, 302, page},
		{sent{target: "/twice"}, 302, fallbackPage},
		{sent{target: "/locked?a=1"}, 200, ""},
		{sent{target: "/locked", method: post, headers: with(formType), body: "password=wrong"}, 403, ""},
		{sent{target: "/locked", method: post, headers: with(formType), body: "password=sesame&referrer=https://t.co/"}, 302, page},
		{sent{target: "/locked", method: post, headers: with(formType, "Expect: 100-continue"), body: "password=sesame"}, 302, page},
		{sent{target: "/locked", method: post, headers: with(formType), body: "password=sesame", chunked: true}, 302, page},
		{sent{target: "/locked", method: post, headers: with(formType), body: large[:9000]}, 413, ""},
		{sent{target: "/locked", method: post, headers: with(formType), body: large}, 413, ""},
		{sent{target: "/locked", method: post, headers: with(formType, "Content-Encoding: gzip"), body: "a"}, 415, ""},
		{sent{target: "/moved", method: post, body: large}, 308, page},
		{sent{target: "/moved", method: post, body: large, chunked: true}, 308, page},
		{sent{target: "/plain", method: post}, 405, ""},
		{sent{target: "/plain", method: http.MethodPut, body: "a"}, 405, ""},
		{sent{target: "/plain", method: http.MethodOptions}, 204, ""},
		{sent{target: "*", method: http.MethodOptions}, 200, ""},
		{sent{target: "/healthz"}, 200, ""},
		{sent{target: "/readyz", protocol: "HTTP/1.0", hostless: true}, 200, ""},
		{sent{target: "/readyz", protocol: "HTTP/1.0", hostless: true, agentless: true}, 200, ""}, // HAProxy's probe
		{sent{target: "/nothing", protocol: "HTTP/1.0", hostless: true, agentless: true}, 404, ""},
		{sent{target: "/plain", protocol: "HTTP/1.0", hostless: true}, 302, page},
		{sent{target: "/readyz", method: http.MethodHead}, 200, ""},
		{sent{target: static.Path("app.css")}, 200, ""},
		{sent{target: static.Path("app.css"), headers: with("Accept-Encoding: gzip")}, 200, ""},
		{sent{target: static.Path("app.css"), headers: with("Range: bytes=5-9")}, 206, ""},
		{sent{target: "/static/previews/1/none.jpg"}, 404, ""},
	} {
		answer := standard.ask(row.sent)
		require.Equal(t, []any{row.status, row.location}, []any{answer.Status, answer.Header.Get("Location")}, "%.300s", row.sent)
		require.Equal(t, answer, fast.ask(row.sent), "%.300s", row.sent)
	}
	counted := standard.clicks()
	require.Contains(t, strings.Join(counted, "\n"), "Saint-Malo")
	require.Equal(t, counted, fast.clicks())
}

func TestBothListenersRefuseWhatIsMalformedOrTooLong(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	pat.Alias("plain", support.SomePage)
	large := strings.Repeat("x", 70_000)
	for _, listener := range []*wire{dial(t, app.URL), dial(t, app.Another("--role=redirect").URL)} {
		for _, row := range []struct {
			sent
			status int
		}{
			{sent{target: "/plain%zz"}, 400},
			{sent{target: "/pla\x01in"}, 400},
			{sent{target: "plain"}, 400},
			{sent{target: "/plain", hostless: true}, 400},
			{sent{target: "/plain", host: "two words"}, 400},
			{sent{target: "/plain", headers: []string{"Host: second.example"}}, 400},
			{sent{target: "/plain", headers: []string{"Referer: a\x00b"}}, 400},
			{sent{target: "/plain", headers: []string{"Content-Length: 1", "Content-Length: 2"}}, 400},
			{sent{target: "/plain", headers: []string{"Transfer-Encoding: gzip"}}, 501},
			{sent{target: "/plain", headers: []string{"Expect: miracles"}}, 417},
			{sent{target: "/plain", headers: []string{"Cookie: " + large}}, 431},
			{sent{target: "/" + large}, 431},
			{sent{target: "/plain", method: http.MethodPost, headers: []string{formType}, body: large, chunked: true}, 413},
			{sent{target: "/plain"}, 302},
		} {
			listener.close()
			require.Equal(t, row.status, listener.ask(row.sent).Status, "%.300s", row.sent)
		}
	}
}

func TestBothListenersGiveTheSameAnswersToRandomRequests(t *testing.T) {
	t.Parallel()
	standard, fast := startTwins(t)
	random, statuses := rand.New(rand.NewPCG(17, 1)), map[int]int{}
	for range 1500 {
		request := randomRequest(random)
		answer := standard.ask(request)
		require.Equal(t, answer, fast.ask(request), "%s", request)
		statuses[answer.Status]++
	}
	for _, status := range []int{200, 302, 308, 403, 404, 405, 410} {
		require.NotZero(t, statuses[status], "no request got %d", status)
	}
	counted := standard.clicks()
	require.Greater(t, len(counted), 100)
	require.Equal(t, counted, fast.clicks())
}

func randomRequest(random *rand.Rand) sent {
	one := func(choices ...string) string { return support.DrawOne(random, choices) }
	request := sent{
		method: one("GET", "GET", "GET", "GET", "GET", "GET", "HEAD", "POST", "DELETE", "get"),
		host:   one("", "", "", "", "S.example.com:8080", support.CustomHost, "a."+support.CustomHost, "[::1]:80"),
		agent:  one("", "", iPhone, unfurler, "curl/8.0", "\xff é", " "),
		target: "/",
	}
	for _, letter := range []byte(one(slices.Sorted(maps.Keys(everyKind))...)) {
		switch plain := string([]byte{letter}); random.IntN(12) {
		case 0:
			request.target += fmt.Sprintf("%%%02x", letter)
		case 1:
			if 'a' <= letter && letter <= 'z' {
				plain = strings.ToUpper(plain)
			}
			request.target += plain
		default:
			request.target += plain
		}
	}
	for random.IntN(3) == 0 {
		request.target += one("/", "//", "/..", "/.", "/%2e%2e", "%2F", "+", "%2B", ".", ")", "/x", "/é",
			`/"<\`, "%20", "%00", "%25", ";", "#", "/track")
	}
	for random.IntN(3) == 0 {
		request.target += one("?", "?qr=1", "&a=b+c", "&%", "#", "&terse_id=1", "&é", "//")
	}
	for random.IntN(3) > 0 {
		request.headers = append(request.headers, one(
			"Referer: https://t.co/a", "REFERER:\thttps://b.example ", "Referer:", "Accept-Language: fr;q=0.9, de", "accept-language: en",
			"Purpose: Preview", "x-moz: prefetch", "X-Purpose: other", "Sec-Purpose: prefetch;prerender", "User-Agent: "+iPhone,
			"X-Forwarded-For: 5.9.0.1", "x-forwarded-for: [2a01:4f8::1] , 127.0.0.2", "X-Forwarded-For: junk", "X-Forwarded-For:",
			"X-Country: de", "x-country: JP", "X-City: K%C3%B6ln", "X-Region: Bayern", "Connection: close", "Cookie: a=b; c",
			"Accept-Encoding: gzip", "If-None-Match: *", "Referer: https://folded.example\r\n /line",
		))
	}
	if request.method == http.MethodPost && random.IntN(4) > 0 {
		request.headers, request.chunked = append(request.headers, formType), random.IntN(2) == 0
		request.body = one("password=sesame", "password=no", "other=1", "%")
	}
	return request
}
