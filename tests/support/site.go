package support

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
)

// PasskeyOrigin is a public address at which passkeys work, and AtPasskeyOrigin the flag that gives it to a site.
const (
	PasskeyOrigin   = "http://localhost:8080"
	AtPasskeyOrigin = "--base-url=" + PasskeyOrigin
)

// PatchSite asks for a change to the site.
func PatchSite(admin *harness.User, fields harness.Fields) *harness.Response {
	return admin.Do(http.MethodPatch, "/v1/admin/site", fields)
}

// SetSite requires a change to the site.
func SetSite(admin *harness.User, fields harness.Fields) {
	PatchSite(admin, fields).Expect(http.StatusOK)
}

// SiteOf reads the site's values.
func SiteOf(admin *harness.User) (values harness.Fields) {
	admin.Get("/v1/admin/site").Expect(http.StatusOK).Decode(&values)
	return values
}

// MailFlags send a site's mail to a server.
func MailFlags(smtp *fakes.SMTP) []string {
	return []string{"--smtp-url=" + smtp.URL, "--mail-from=terse@example.com"}
}

// AwaitLetter waits until the server has taken this many messages, and returns the last of them.
func AwaitLetter(t *testing.T, smtp *fakes.SMTP, count int) fakes.Letter {
	t.Helper()
	harness.Eventually(t, count, func() int { return len(smtp.Letters()) })
	return smtp.Letters()[count-1]
}

// AskForLink sends the sign-in page's form in a session.
func AskForLink(session *harness.Session, email string) *harness.Response {
	session.Open("/login")
	return session.Submit("/auth/email", url.Values{"email": {email}})
}

// PathOf is what a session opens in place of a URL on the public host, which may not be where the test's node listens.
func PathOf(link string) string {
	parsed, _ := url.Parse(link)
	return parsed.RequestURI()
}

// PressButtonAt opens a one-time link in a session, and presses its button.
func PressButtonAt(session *harness.Session, link string) *harness.Response {
	session.Open(PathOf(link)).Expect(http.StatusOK)
	return session.Submit(PathOf(link), nil)
}

// JoinAt opens an invitation in a session that is signed out, and sends the form that makes an account.
func JoinAt(t *testing.T, session *harness.Session, link string, typed url.Values) *harness.Response {
	t.Helper()
	return session.Submit(FormOn(t, LandOn(session, session.Get(PathOf(link))), "#join", typed))
}

// OfferPasskey has a device answer the Settings page's form, and returns the answer to that.
func OfferPasskey(session *harness.Session, device *fakes.Authenticator, name string) *harness.Response {
	form := url.Values{"passkey_name": {name}}
	form.Set("answer", device.Create(session.Submit(SettingsPage+"/passkeys/options", form).Expect(http.StatusOK).Body))
	return session.Submit(SettingsPage+"/passkeys", form)
}

// AddPasskey returns a device whose passkey the session's user has just added.
func AddPasskey(t *testing.T, session *harness.Session, name string) *fakes.Authenticator {
	t.Helper()
	device := fakes.NewAuthenticator(t, PasskeyOrigin)
	require.Contains(t, LandOn(session, OfferPasskey(session, device, name)).Find("#toasts").Text(), "Passkey added")
	return device
}

// PasskeyAnswer is the form that signs in with a device's passkey, not yet sent.
func PasskeyAnswer(session *harness.Session, device *fakes.Authenticator) url.Values {
	session.Open("/login")
	return url.Values{"answer": {device.Get(session.Submit("/auth/passkey/options", nil).Expect(http.StatusOK).Body)}}
}

// SignInByPasskey requires that a device gets a new session in.
func SignInByPasskey(app *harness.App, device *fakes.Authenticator) *harness.Session {
	session := app.NewSession()
	LandOn(session, session.Submit("/auth/passkey", PasskeyAnswer(session, device)))
	return session
}

// WorkspaceOf is the name of the workspace that a session is in.
func WorkspaceOf(session *harness.Session) string {
	return session.Open("/app/links").Expect(http.StatusOK).HTML().Find(".workspace strong").Text()
}

// AccountOf is the address of whoever a session is signed in as.
func AccountOf(session *harness.Session) string {
	return session.Open("/app/links").Expect(http.StatusOK).HTML().Find(".account span.truncate").Text()
}
