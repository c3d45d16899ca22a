package links

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestLocationIsTheDestinationByteForByte(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	const view = "https://example.com/view#s="
	locations := map[string]string{
		"https://example.com/q1%20plan/final draft.pdf": "https://example.com/q1%20plan/final%20draft.pdf",
		"https://example.com/?a b=c d+e#f g":            "https://example.com/?a%20b=c%20d+e#f%20g",
		"https://bücher.example.com/neu":                "https://xn--bcher-kva.example.com/neu",
		"https://BÜCHER.example.com:8443/ü?ü#🍕":         "https://xn--bcher-kva.example.com:8443/%C3%BC?%C3%BC#%F0%9F%8D%95",
		"https://example.com/e\u0301":                   "https://example.com/e%CC%81",
		" \thttps://example.com/trimmed\r\n":            "https://example.com/trimmed",
		"example.com/a":                                 "https://example.com/a",
		"example.com:8080/a":                            "https://example.com:8080/a",
	}
	for _, unchanged := range []string{
		"https://example.com/p?draft#part-2", "https://example.com/p?", "https://example.com/p#", "https://example.com",
		"https://example.com/?b=2&a=1&a=&&c;d==", "https://example.com/#/route?x#y", "https://example.com?a.b=1",
		"https://example.com/list?f[size]=m&cols=id|name", "https://example.com/{a}^`\"<b>'\\!$*()?{a}^`\"<b>'\\",
		"https://example.com/%2f%2F%2520%7e%0d%0a", "https://example.com/100%/%zz?%", "https://example.com//a/./b/../c/",
		"HTTP://Example.COM:80/Path", "https://example.com./", "https://xn--bcher-kva.example.com/",
		"https://example.com/@pat?to=https://a:b@example.org/", "https://[2606:4700::1111]:8443/",
		view + strings.Repeat("a", 5000), view + strings.Repeat("a", 8192-len(view)),
	} {
		locations[unchanged] = unchanged
	}

	user.Alias("edited", support.SomePage)
	visits := map[string]string{}
	for typed, location := range locations {
		link := user.Shorten(typed)
		require.Contains(t, []string{strings.TrimSpace(typed), "https://" + typed}, link.LongURL)
		app.Visit(link.Code).ExpectRedirect(location)
		visits[link.Code] = location

		user.Edit("edited", harness.Fields{"long_url": typed}).Expect(http.StatusOK)
		app.Visit("edited").ExpectRedirect(location)
	}

	// A new node has nothing cached, so these come from the database.
	app.Stop()
	restarted := app.Another()
	for code, location := range visits {
		restarted.Visit(code).ExpectRedirect(location)
	}
}

// requireRefusedAtEveryDoor tries a destination in a create and in an edit of the link named "edited".
func requireRefusedAtEveryDoor(t *testing.T, user *harness.User, longURL, word, cause string) {
	t.Helper()
	before := user.List("").Items
	for _, response := range []*harness.Response{
		user.Create(harness.Fields{"long_url": longURL}),
		user.Create(harness.Fields{"long_url": longURL, "custom_alias": "refused"}),
		user.Do(http.MethodPost, "/short", harness.Fields{"url": longURL}),
		user.Edit("edited", harness.Fields{"long_url": longURL}),
	} {
		require.Equal(t, http.StatusUnprocessableEntity, response.Status, "%.100q", longURL)
		require.Regexp(t, cause, response.ExpectProblem(http.StatusUnprocessableEntity, word), "%.100q", longURL)
	}
	require.Equal(t, support.CodesOf(before), support.CodesOf(user.List("").Items))
	require.Equal(t, support.SomePage, user.Link("edited").LongURL)
}

func TestMalformedDestinationIsRefusedByItsCause(t *testing.T) {
	t.Parallel()
	_, user := support.StartPremium(t)
	user.Alias("edited", support.SomePage)
	const start = "https://example.com/"
	for longURL, cause := range map[string]string{
		"exampleapp://item/7?from=mail":                "exampleapp",
		"mailto:team@example.com":                      "mailto",
		"tel:5550100":                                  "tel",
		" JavaScript:alert(1)":                         "javascript",
		"data:text/html,hello":                         "data",
		"ftp://example.com/":                           "ftp",
		"https:example.com":                            "https://",
		`https://example.com\.example.org`:             "backslash",
		"https://pat:secret@example.com/":              "user name",
		"https://example.com/\r\nSet-Cookie: a=b":      "control character",
		"https://example.com/\x00":                     "control character",
		"not a url":                                    "host",
		start + strings.Repeat("a", 8193-len(start)):   "8,?192",
		start + strings.Repeat("é", 4097-len(start)/2): "8,?192",
	} {
		requireRefusedAtEveryDoor(t, user, longURL, "invalid", cause)
	}
}

func TestPrivateHostsAreRefusedUnlessAllowed(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--base-url=https://s.example.com")
	lenient := user.On(app.Another("--allow-private-hosts").Client)
	user.Alias("edited", support.SomePage)
	for host := range strings.FieldsSeq(`localhost LOCALHOST. app.localhost 127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1
		１２７。０。０。１ 0 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 [::1] [::ffff:10.0.0.1] [fd00::1] wiki printer.local db.internal`) {
		requireRefusedAtEveryDoor(t, user, "http://"+host+"/a", "unsafe-destination", "private|local")
		lenient.Shorten("http://" + host + "/a")
	}
}

func TestLinksCannotPointAtTerseItself(t *testing.T) {
	t.Parallel()
	for _, privateHosts := range []string{"--allow-private-hosts=false", "--allow-private-hosts=true"} {
		_, user := support.StartPremium(t, "--base-url=https://s.example.com", privateHosts)
		require.Equal(t, "https://s.example.com/edited", user.Alias("edited", support.SomePage).ShortURL)
		for _, own := range []string{
			"https://s.example.com/two", "http://s.example.com/edited", "s.example.com/two", "https://S.Example.COM./two",
			"https://s.example.com:443/two", "https://ｓ。example.com/two", "https://%73.example.com/two", "https://s.example.com",
		} {
			requireRefusedAtEveryDoor(t, user, own, "unsafe-destination", ".")
		}
		for _, other := range []string{"https://news.example.com/", "https://s.example.com.example.org/", "https://example.com/s.example.com"} {
			user.Shorten(other)
		}
	}
}
