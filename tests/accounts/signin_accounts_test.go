package accounts

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// An address reaches an existing account, and makes an admin, exactly when it is vouched for.
func TestSignInLinksOnlyVouchedAddresses(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		flavour fakes.Flavour
		account string
		person  fakes.Person
		links   bool
	}{
		"verified in another case": {fakes.Generic, "pat@example.com", fakes.Person{Email: "Pat@Example.com", Verified: true}, true},
		"account in another case":  {fakes.Generic, "PAT@example.COM", fakes.Person{Email: "pat@example.com", Verified: true}, true},
		"unverified":               {fakes.Generic, "pat@example.com", fakes.Person{Email: "pat@example.com"}, false},
		"Kelvin sign for k":        {fakes.Generic, "kim@example.com", fakes.Person{Email: "\u212aim@example.com", Verified: true}, false},
		"plus address":             {fakes.Generic, "pat@example.com", fakes.Person{Email: "pat+x@example.com", Verified: true}, false},
		"a user id for an address": {fakes.Generic, "pat@example.com", fakes.Person{Email: "1", Verified: true}, false},
		"Gmail":                    {fakes.Google, "pat@gmail.com", fakes.Person{Email: "Pat@GMail.com", Verified: true}, true},
		"Gmail unverified":         {fakes.Google, "pat@gmail.com", fakes.Person{Email: "pat@gmail.com"}, false},
		"Workspace": {
			fakes.Google, "pat@example.com", fakes.Person{Email: "pat@example.com", Verified: true, HostedDomain: "example.com"}, true,
		},
		"Workspace unverified": {fakes.Google, "pat@example.com", fakes.Person{Email: "pat@example.com", HostedDomain: "example.com"}, false},
		"not Google's mailbox": {fakes.Google, "pat@notgmail.com", fakes.Person{Email: "pat@notgmail.com", Verified: true}, false},
		"Facebook":             {fakes.Facebook, "pat@gmail.com", fakes.Person{Email: "pat@gmail.com", Verified: true}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := support.StartProviderSite(t, row.flavour, "--admin-emails=other@example.com,"+row.account)
			existing := site.User(row.account)
			row.person.Subject = "1001"
			user := site.EnterAs(row.person)
			require.Equal(t, row.links, user.ID == existing.Actor.UserID)
			require.Equal(t, row.links, user.Admin)
			require.Equal(t, row.links, len(support.StoredRows[models.User](t, site.App)) == 1)
		})
	}
}

func TestSignInAcrossProviders(t *testing.T) {
	t.Parallel()
	google := support.StartProviderSite(t, fakes.Google, "--admin-emails=pat@gmail.com")
	alsoWith := func(flavour fakes.Flavour) support.ProviderSite {
		provider := fakes.NewOIDC(t, flavour)
		return support.NewProviderSite(t, google.Another(provider.Flags()...), provider)
	}
	pat := fakes.Person{Subject: "1", Email: "pat@gmail.com", Verified: true}

	// Coming first with an unvouched address neither takes it nor gets a share in its owner's account.
	early := alsoWith(fakes.Facebook).EnterAs(pat)
	owner := google.EnterAs(pat)
	require.NotEqual(t, early.ID, owner.ID)
	require.True(t, owner.Admin)
	require.False(t, early.Admin)
	require.Equal(t, owner.ID, alsoWith(fakes.Generic).EnterAs(pat).ID)

	require.NotEqual(t, owner.ID, alsoWith(fakes.Generic).EnterAs(fakes.Person{Subject: "1"}).ID,
		"the same subject at another issuer is another person")
}

func TestFirstSignInsAtOnceMakeOneAccount(t *testing.T) {
	t.Parallel()
	forEachProvider(t, func(t *testing.T, site support.ProviderSite) {
		for _, status := range harness.AtOnce(6, func(int) int { _, answer := site.Attempt(); return answer.Status }) {
			require.Equal(t, http.StatusSeeOther, status)
		}
		require.Len(t, support.StoredRows[models.User](t, site.App), 1)
	})
}

func TestAnAddressIsOneAccountInAnyCase(t *testing.T) {
	t.Parallel()
	app := harness.Start(t)
	app.MustRun("user", "add", "Pat.Doe@Example.com")
	for _, spelling := range []string{"pat.doe@example.com", " PAT.DOE@EXAMPLE.COM "} {
		refused := app.Run("user", "add", spelling)
		require.NotZero(t, refused.Code)
		require.Contains(t, refused.Stderr, "already")

		browser, link := app.NewSession(), app.MustRun("login-link", spelling)
		browser.Open(link).Expect(http.StatusOK)
		browser.Submit(link, nil).Expect(http.StatusSeeOther)
		require.Contains(t, browser.Get("/app/settings").Expect(http.StatusOK).Body, "Pat.Doe@Example.com")
	}
	app.MustRun("user", "set", "pat.doe@EXAMPLE.com", "--tier", "premium")
	me := (&harness.User{Key: app.MustRun("key", "create", "PAT.doe@example.com")}).On(app.Client).Me()
	require.Equal(t, []string{"Pat.Doe@Example.com", "premium"}, []string{me.Email, me.Tier})
	require.Len(t, support.StoredRows[models.User](t, app), 1)
}

func TestSuspensionClosesEveryWayIn(t *testing.T) {
	t.Parallel()
	site := support.StartProviderSite(t, fakes.Google)
	pat := site.User("pat@gmail.com")
	browser, link := site.SignIn(pat), support.IssueLoginLink(t, site.App, pat)
	require.NoError(t, site.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return tx.Model(&models.User{ID: pat.Actor.UserID}).Update("suspended_at", site.Clock.Now()).Error
	}))

	pat.Get("/v1/me").ExpectProblem(http.StatusForbidden, "forbidden")
	require.Contains(t, browser.Submit(link, nil).Expect(http.StatusForbidden).Body, "suspended")
	require.False(t, support.IsSignedIn(t, browser.Client))
	other, answer := site.Attempt()
	require.Contains(t, answer.Expect(http.StatusForbidden).Body, "suspended")
	require.False(t, support.IsSignedIn(t, other.Client))
}
