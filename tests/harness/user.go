package harness

import (
	"net/http"
	"net/url"
	"time"

	"terse/app/access"
)

// User is an account. Its embedded Client sends the account's API key.
type User struct {
	*Client
	Email, Key string
	// Actor is set for the users of an App.
	Actor access.Actor
}

// Link is a link as the API gives it. It is declared apart from the product's type, so that a
// renamed field fails the tests.
type Link struct {
	ID        any        `json:"id"`
	Code      string     `json:"code"`
	ShortURL  string     `json:"short_url"`
	LongURL   string     `json:"long_url"`
	Title     string     `json:"title"`
	Tags      []string   `json:"tags"`
	Status    string     `json:"status"`
	ExpiresAt *time.Time `json:"expiration_date"`
	CreatedAt time.Time  `json:"created_at"`
	Clicks    int        `json:"clicks"`
}

// Page is one page of GET /v1/urls.
type Page struct {
	Items      []Link `json:"items"`
	NextCursor string `json:"next_cursor"`
}

// Me is the answer of GET /v1/me.
type Me struct {
	Email    string `json:"email"`
	Tier     string `json:"tier"`
	URLCount int    `json:"url_count"`
	URLLimit int    `json:"url_limit"`
}

// On returns the same user, calling through another client or node.
func (u *User) On(client *Client) *User {
	moved := *u
	moved.Client = client.WithHeader("Authorization", "Bearer "+u.Key)
	return &moved
}

// Create asks for a link.
func (u *User) Create(fields Fields) *Response {
	u.t.Helper()
	return u.Do(http.MethodPost, "/v1/urls", fields)
}

// Shorten requires a new link with a generated code.
func (u *User) Shorten(longURL string) Link {
	u.t.Helper()
	return u.Create(Fields{"long_url": longURL}).Expect(http.StatusCreated).Link()
}

// Alias requires a new link with a chosen name.
func (u *User) Alias(alias, longURL string) Link {
	u.t.Helper()
	return u.Create(Fields{"long_url": longURL, "custom_alias": alias}).Expect(http.StatusCreated).Link()
}

// Link requires that the user has this link, and reads it.
func (u *User) Link(code string) Link {
	u.t.Helper()
	return u.Get(LinkPath(code)).Expect(http.StatusOK).Link()
}

// Edit asks for a change to a link.
func (u *User) Edit(code string, fields Fields) *Response {
	u.t.Helper()
	return u.Do(http.MethodPatch, LinkPath(code), fields)
}

// Renew asks for a link's lifetime to start again.
func (u *User) Renew(code string) *Response {
	u.t.Helper()
	return u.Do(http.MethodPost, LinkPath(code)+"/renew", nil)
}

// Delete asks for a link to be deleted.
func (u *User) Delete(code string) *Response {
	u.t.Helper()
	return u.Do(http.MethodDelete, LinkPath(code), nil)
}

// List reads one page of links.
func (u *User) List(query string) (page Page) {
	u.t.Helper()
	u.Get("/v1/urls?" + query).Expect(http.StatusOK).Decode(&page)
	return page
}

// Me reads the account.
func (u *User) Me() (me Me) {
	u.t.Helper()
	u.Get("/v1/me").Expect(http.StatusOK).Decode(&me)
	return me
}

// AwaitClicks waits until a link's count is exactly this.
func (u *User) AwaitClicks(code string, clicks int) {
	u.t.Helper()
	Eventually(u.t, clicks, func() int { return u.Link(code).Clicks })
}

// LinkPath is a link's place in the API.
func LinkPath(code string) string { return "/v1/urls/" + url.PathEscape(code) }
