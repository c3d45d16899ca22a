package accounts

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/app/accounts"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestFacebooksDeletionCallbackChecksItsSignature(t *testing.T) {
	t.Parallel()
	// Computed apart from Terse, with the app secret "secret".
	const (
		signature = "JB6SwQuUhI7RPjfbS0GxXSELNNQQCXxqrzuQn5XHsjM"
		payload   = "eyJhbGdvcml0aG0iOiJITUFDLVNIQTI1NiIsInVzZXJfaWQiOiIyMTg0NzEifQ"
	)
	app := harness.Start(t, "--no-rate-limits", "--facebook-client-id=1", "--facebook-client-secret=secret")
	for signed, status := range map[string]int{
		"":                      http.StatusUnprocessableEntity,
		"not base64." + payload: http.StatusUnprocessableEntity,
		signature + ".e30":      http.StatusForbidden,
		signedRequest("other", `{"algorithm":"HMAC-SHA256","user_id":"1"}`):       http.StatusForbidden,
		signedRequest("secret", `{"algorithm":"none","user_id":"1"}`):             http.StatusUnprocessableEntity,
		signedRequest("secret", `{"algorithm":"HMAC-SHA256"}`):                    http.StatusUnprocessableEntity,
		signedRequest("secret", `{"algorithm":"HMAC-SHA256","user_id":"\u0000"}`): http.StatusUnprocessableEntity,
	} {
		require.Equal(t, status, callAsFacebook(app, signed).Status, signed)
	}
	for _, padding := range []string{"", "="} {
		var answer map[string]string
		callAsFacebook(app, signature+padding+"."+payload).Expect(http.StatusOK).Decode(&answer)
		require.Regexp(t, `^[0-9a-z]+$`, answer["confirmation_code"])
		require.Equal(t, app.URL+"/auth/deletions/"+answer["confirmation_code"], answer["url"])
		require.Equal(t, "There was nothing to delete", support.ReceiptAt(app, answer["url"]))
	}
	require.Equal(t, 1, support.CountRows(t, app, "erasures"))
	app.Get("/auth/deletions/unknown").Expect(http.StatusNotFound)
	app.Get("/auth/deletions/%00").Expect(http.StatusNotFound)

	require.Contains(t, []int{http.StatusNotFound, http.StatusMethodNotAllowed},
		callAsFacebook(harness.Start(t), signedRequest("", `{"algorithm":"HMAC-SHA256","user_id":"1"}`)).Status)
}

func TestFacebookDeletesAnAccountThatDependsOnIt(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	session := site.facebook.OpenSettings()
	session.Submit("/app/links", url.Values{"long_url": {support.SomePage}, "custom_alias": {"mine"}}).Expect(http.StatusSeeOther)
	site.Visit("mine").ExpectRedirect(support.SomePage)

	receipt := forgetAtFacebook(site.App, "1001")
	support.AwaitDeletion(t, site.App, receipt)
	site.Visit("mine").Expect(http.StatusGone)
	require.False(t, support.IsSignedIn(t, session.Client))

	session = site.facebook.OpenSettings()
	require.Equal(t, receipt, forgetAtFacebook(site.App, "1001"))
	require.True(t, support.IsSignedIn(t, session.Client), "a replay leaves the new account alone")
}

func TestFacebookIsOnlyDetachedFromAnAccountWithAnotherWayIn(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	site.facebook.Provider.SignInAs(fakes.Person{Subject: "77", Email: "from-facebook@example.com", Name: "From Facebook"})
	session := site.facebook.OpenSettings()
	site.google.Connect(session)

	require.Equal(t, "Your Facebook data has been deleted", support.ReceiptAt(site.App, forgetAtFacebook(site.App, "77")))
	require.Equal(t, []string{"Disconnect", "Connect"}, support.Shown(session.Open(support.SettingsPage).HTML(), waysIn))
	require.NotRegexp(t, `(?i)from.facebook`, support.StoredText(t, site.App))
}

func TestFacebookCannotDeleteASuspendedAccount(t *testing.T) {
	t.Parallel()
	site := startTwoProviders(t)
	user := site.facebook.EnterAs(fakes.Person{Subject: "77"})
	_, err := site.Server.Accounts.Set(t.Context(), access.Operator, fmt.Sprint(user.ID),
		accounts.Changes{Suspended: new(true), Reason: "Spam"})
	require.NoError(t, err)
	require.Contains(t, site.Get(forgetAtFacebook(site.App, "77")).Expect(http.StatusOK).Body, "The account is suspended")
	require.Equal(t, 1, support.CountRows(t, site.App, "identities"))
}

func TestFacebooksRequestWaitsForStripe(t *testing.T) {
	t.Parallel()
	provider := fakes.NewOIDC(t, fakes.Facebook)
	s := &support.Shop{Stripe: fakes.NewStripe(t, support.PremiumPrice)}
	s.App, s.Root, _ = support.StartConsole(t, append(s.Stripe.Flags(), provider.Flags()...)...)
	s.SetPrice("premium", support.PremiumPrice).Expect(http.StatusOK)
	s.Session = support.NewProviderSite(t, s.App, provider).OpenSettings()
	s.Subscribe()

	s.Stripe.SetDown(true)
	receipt := forgetAtFacebook(s.App, "1001")
	require.Equal(t, "The deletion is waiting", support.ReceiptAt(s.App, receipt))
	s.Stop()
	s.Stripe.SetDown(false)
	support.AwaitDeletion(t, s.Another(), strings.TrimPrefix(receipt, s.URL))
	require.Equal(t, []string{"canceled"}, s.Stripe.Statuses())
}
