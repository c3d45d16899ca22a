package accounts

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// forEachDirectory runs a test against the providers that never call an address verified.
func forEachDirectory(t *testing.T, test func(t *testing.T, site support.ProviderSite), flags ...string) {
	t.Helper()
	for name, start := range map[string]func(testing.TB) *fakes.OIDC{"Entra": fakes.NewEntra, "Authentik": fakes.NewAuthentik} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			provider := start(t)
			test(t, support.NewProviderSite(t, harness.Start(t, append(provider.Flags(), flags...)...), provider))
		})
	}
}

func TestATrustedIssuerVouchesForItsAddresses(t *testing.T) {
	t.Parallel()
	forEachDirectory(t, func(t *testing.T, site support.ProviderSite) {
		existing := site.User("pat@example.com")
		pat := site.EnterAs(fakes.Person{Subject: "1", Email: "Pat@example.com", Verified: true})
		require.Equal(t, existing.Actor.UserID, pat.ID)
		require.True(t, pat.Admin)
		require.NotContains(t, site.Log.String(), "not matched")
		require.Zero(t, site.OpenSettings().Open(support.SettingsPage).HTML().Find("#unvouched").Length())

		site.Provider.Behave(fakes.Quirks{SparseToken: true})
		require.Equal(t, new("sam@example.com"), site.EnterAs(fakes.Person{Subject: "2", Email: "sam@example.com"}).EmailKey)
		require.Nil(t, site.EnterAs(fakes.Person{Subject: "3"}).EmailKey)
		require.Contains(t, site.Log.String(), "gave no usable e-mail address")
	}, "--oidc-trust-email", "--admin-emails=pat@example.com")
}

func TestSomeoneWhoWasNotMatchedIsToldWhyAndSoIsTheOperator(t *testing.T) {
	t.Parallel()
	forEachDirectory(t, func(t *testing.T, site support.ProviderSite) {
		existing := site.User("pat@example.com")
		told := func(person fakes.Person) string {
			site.Provider.SignInAs(person)
			session, answer := site.Attempt()
			toast := support.LandOn(session, answer).Find("#toasts").Text()
			require.Contains(t, session.Open(support.SettingsPage).HTML().Find("#unvouched").Text(), "vouched for "+person.Email)
			return toast
		}
		pat := fakes.Person{Subject: "1", Email: "pat@example.com", Verified: true}
		toast := told(pat)
		require.Contains(t, toast, "Acme did not vouch for your e-mail address")
		require.Regexp(t, fmt.Sprintf(`not matched.*TERSE_OIDC_TRUST_EMAIL.* address_of_user=%d in_admin_emails=true`, existing.Actor.UserID),
			site.Log.String())
		require.Equal(t, toast, told(fakes.Person{Subject: "2", Email: "sam@example.com"}), "nobody learns which addresses have accounts")
		require.NotContains(t, told(pat), "vouch", "it is said once")
	}, "--oidc-name=Acme", "--admin-emails=pat@example.com")
}

func TestTrustingAnIssuerLaterIdentifiesThoseWhoCameBefore(t *testing.T) {
	t.Parallel()
	forEachDirectory(t, func(t *testing.T, site support.ProviderSite) {
		pat, sam := fakes.Person{Subject: "1", Email: "pat@example.com"}, fakes.Person{Subject: "2", Email: "sam@example.com"}
		site.User(sam.Email)
		patBefore, samBefore := site.EnterAs(pat), site.EnterAs(sam)
		require.False(t, patBefore.Admin)

		site.App = site.Another("--oidc-trust-email")
		after := site.EnterAs(pat)
		require.Equal(t, patBefore.ID, after.ID)
		require.True(t, after.Admin)
		require.Equal(t, &pat.Email, after.EmailKey)
		require.Equal(t, samBefore.ID, site.EnterAs(sam).ID, "accounts are never merged")
		require.Contains(t, site.Log.String(), "already had an account of its own")
	}, "--admin-emails=pat@example.com")
}

func TestAnIssuerThatDiffersFromItsDocumentIsExplained(t *testing.T) {
	t.Parallel()
	entra, authentik := fakes.NewEntra(t), fakes.NewAuthentik(t)
	for _, row := range []struct {
		provider     *fakes.OIDC
		path, advice string
	}{
		{entra, "/common/v2.0", "Directory (tenant) ID"},
		{entra, "/organizations/v2.0", "Directory (tenant) ID"},
		{authentik, "/application/o/terse", "set it to " + authentik.URL + "/application/o/terse/"},
	} {
		app := harness.Start(t, append(row.provider.Flags(), "--oidc-issuer="+row.provider.URL+row.path)...)
		app.Get("/auth/oidc").Expect(http.StatusServiceUnavailable)
		require.Contains(t, app.Log.String(), row.advice)
	}
}
