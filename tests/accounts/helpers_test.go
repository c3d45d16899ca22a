package accounts

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

const (
	waysIn    = `form[action*="/providers/"] button`
	loginRows = "table:has(.badge) tbody tr"
)

// twoProviders is one installation, seen through each of its providers.
type twoProviders struct {
	*harness.App
	google, facebook support.ProviderSite
}

func startTwoProviders(t *testing.T) twoProviders {
	t.Helper()
	google := fakes.NewOIDC(t, fakes.Google)
	facebook := support.StartProviderSite(t, fakes.Facebook, append(google.Flags(), "--no-rate-limits")...)
	return twoProviders{facebook.App, support.NewProviderSite(t, facebook.App, google), facebook}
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
