package support

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"

	"terse/tests/harness"
)

// Values for tests in which any would do.
const (
	OneDay   = 24 * time.Hour
	SomePage = "https://example.com/page"
)

// AskForAlias tries to make a link to SomePage with this alias.
func AskForAlias(user *harness.User, alias string) *harness.Response {
	return user.Create(harness.Fields{"long_url": SomePage, "custom_alias": alias})
}

// ShortenAnonymously tries to make a link with no key.
func ShortenAnonymously(caller *harness.Client, longURL string) *harness.Response {
	return caller.Do(http.MethodPost, "/v1/urls", harness.Fields{"long_url": longURL})
}

// ExtractURL asks the extractor where a short URL leads.
func ExtractURL(app *harness.App, shortURL string) *harness.Response {
	return app.Get("/url-extractor?short_url=" + url.QueryEscape(shortURL))
}

// RequireNoSuchLink requires that the user can neither read nor change a link with this code.
func RequireNoSuchLink(user *harness.User, code string) {
	for _, response := range []*harness.Response{
		user.Get(harness.LinkPath(code)), user.Edit(code, harness.Fields{"title": "Changed"}), user.Renew(code), user.Delete(code),
	} {
		response.ExpectProblem(http.StatusNotFound, "not-found")
	}
}

// NumberedPage is a destination that differs for each n.
func NumberedPage(n int) string { return fmt.Sprintf("https://example.com/%d", n) }

// ShortenMany makes links to the first n numbered pages.
func ShortenMany(user *harness.User, n int) []harness.Link {
	links := make([]harness.Link, n)
	for i := range links {
		links[i] = user.Shorten(NumberedPage(i))
	}
	return links
}

// ShortenUntil makes a link that expires.
func ShortenUntil(user *harness.User, expiry time.Time) harness.Link {
	return user.Create(harness.Fields{"long_url": SomePage, "expiration_date": expiry}).Expect(http.StatusCreated).Link()
}

// CodesOf lists the links' codes.
func CodesOf(links []harness.Link) []string {
	codes := make([]string, len(links))
	for i, link := range links {
		codes[i] = link.Code
	}
	return codes
}

// Controlled makes a link to SomePage, unless the fields name another destination.
func Controlled(user *harness.User, fields harness.Fields) harness.Link {
	body := harness.Fields{"long_url": SomePage}
	maps.Copy(body, fields)
	return user.Create(body).Expect(http.StatusCreated).Link()
}

// AddTemplate saves a UTM template, and returns its id.
func AddTemplate(user *harness.User, name string, values harness.Fields) int64 {
	var added struct{ ID int64 }
	user.Do(http.MethodPost, "/v1/utm-templates", harness.Fields{"name": name, "utm": values}).Expect(http.StatusCreated).Decode(&added)
	return added.ID
}
