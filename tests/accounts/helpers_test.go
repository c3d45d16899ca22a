package tests

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"terse/tests/fakes"
	"terse/tests/harness"
)

const (
	settingsPage = "/app/settings"
	waysIn       = `form[action*="/providers/"] button`
	loginRows    = "table:has(.badge) tbody tr"
)

// twoProviders is one installation, seen through each of its providers.
type twoProviders struct {
	*harness.App
	google, facebook providerSite
}

func startTwoProviders(t *testing.T) twoProviders {
	t.Helper()
	google := fakes.NewOIDC(t, fakes.Google)
	facebook := startProviderSite(t, fakes.Facebook, append(google.Flags(), "--no-rate-limits")...)
	return twoProviders{facebook.App, providerSite{facebook.App, google, t}, facebook}
}

// openSettings signs in through the provider, in a new browser.
func (s providerSite) openSettings() *harness.Session {
	session, _ := s.attempt()
	session.Open(settingsPage).Expect(http.StatusOK)
	return session
}

// beginConnecting returns the callback that the provider answers with, unopened.
func (s providerSite) beginConnecting(session *harness.Session) string {
	atProvider := session.Submit(settingsPage+"/providers/"+string(s.provider.Flavour)+"/connect", nil).Expect(http.StatusSeeOther).Location
	return session.Get(atProvider).Expect(http.StatusFound).Location
}

func (s providerSite) connect(session *harness.Session) *goquery.Document {
	return landOn(session, session.Get(s.beginConnecting(session)))
}

func deleteAccount(session *harness.Session) *harness.Response {
	return session.Submit(settingsPage+"/delete", url.Values{"confirmed": {"yes"}})
}

func signedRequest(secret, payload string) string {
	encoded, mac := base64.RawURLEncoding.EncodeToString([]byte(payload)), hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(encoded))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)) + "." + encoded
}

func callAsFacebook(app *harness.App, signed string) *harness.Response {
	return app.WithHeader("Content-Type", "application/x-www-form-urlencoded").
		Do(http.MethodPost, "/auth/facebook/deletion", url.Values{"signed_request": {signed}}.Encode())
}

// forgetAtFacebook returns the address of the status page.
func forgetAtFacebook(app *harness.App, subject string) string {
	var answer struct{ URL string }
	payload := `{"algorithm":"HMAC-SHA256","issued_at":1291836800,"user_id":"` + subject + `"}`
	callAsFacebook(app, signedRequest(app.Server.Config.Facebook.ClientSecret, payload)).Expect(http.StatusOK).Decode(&answer)
	return answer.URL
}

func receiptAt(app *harness.App, address string) string {
	return app.Get(address).Expect(http.StatusOK).HTML().Find("h1").Text()
}

// awaitDeletion moves the clock on, since a busy machine leaves part of a deletion to the scheduled job.
func awaitDeletion(t *testing.T, app *harness.App, address string) {
	t.Helper()
	const want = "The account has been deleted"
	harness.Eventually(t, want, func() string {
		title := receiptAt(app, address)
		if title != want {
			app.Clock.Advance(time.Minute)
		}
		return title
	})
}
