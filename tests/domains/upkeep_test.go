package domains

import (
	"net/http"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestDomainsCertificatesInvitationsAndSubscriptionsSurviveAMove(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"backup", "copy"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			from, to := harness.Install(t), harness.Install(t)
			if way == "copy" {
				from, to = harness.InstallOn(t, ""), harness.InstallOn(t, harness.NewDatabase(t))
			}
			ca, host := startAuthority(t), way+".example.org"
			s := &support.Shop{Stripe: fakes.NewStripe(t, support.PremiumPrice)}
			flags := append(s.Stripe.Flags(), ca.dns.Flag(), "--no-rate-limits")
			s.App = from.Start(flags...)
			s.MustRun("tier", "set", "premium", "--price", support.PremiumPrice)
			s.MustRun("tier", "set", "team", "--links", "50000")
			s.Pat, s.Root = s.User("pat@example.com"), s.Admin("root@example.com")
			s.Session = s.SignIn(s.Pat)
			s.Subscribe()
			s.Session.Submit("/app/upgrade/request", url.Values{"tier": {"team"}, "note": {"For the café"}}).Expect(http.StatusSeeOther)
			s.Pat.Do(http.MethodPatch, support.HoldDomain(t, s.Pat, ca.dns, host).Path(),
				harness.Fields{"root_url": support.SomePage}).Expect(http.StatusOK)
			support.AliasOn(s.Pat, host, "guide", support.NumberedPage(1))
			waiting, domains := support.AddDomain(s.Pat, "waiting.example.org"), s.Pat.Get("/v1/domains").Body
			invited, err := url.Parse(support.Invite(s.Pat, "editor").URL)
			require.NoError(t, err)
			secure := s.Another(ca.flags()...)
			before := ca.await(ca.port, "https://"+host+"/guide")
			secure.Stop()
			s.Stop()
			ca.Kill()

			if file := filepath.Join(t.TempDir(), "saved.db"); way == "backup" {
				from.MustRun("backup", file)
				to.MustRun("restore", file)
			} else {
				from.MustRun("copy", "--to", to.DatabaseURL)
			}
			to.MustRun("doctor")
			s.App = to.Start(flags...)
			s.Pat = s.Pat.On(s.Client)
			s.Another(ca.flags()...)
			require.Equal(t, before, ca.await(ca.port, "https://"+host+"/guide"), "the same certificate, with its authority gone")
			support.VisitorOf(s.App, host).Get("/").ExpectRedirect(support.SomePage)
			require.Equal(t, domains, s.Pat.Get("/v1/domains").Body)
			require.Greater(t, support.HoldDomain(t, s.Pat, ca.dns, "next.example.org").ID, waiting.ID)

			s.SignIn(s.User("guest@example.com")).Submit(invited.Path, nil).Expect(http.StatusSeeOther)
			require.Equal(t, "editor", support.RolesIn(s.Pat)["guest@example.com"])
			require.Contains(t, s.Root.On(s.Client).Get("/v1/admin/upgrades").Body, "For the café")
			require.Equal(t, []string{"Active"}, s.Badge())
			require.Equal(t, "free", s.TierAt("canceled"))
		})
	}
}

func TestDoctorChecksDomainsCertificatesInvitationsAndSubscriptions(t *testing.T) {
	t.Parallel()
	const host = "doctor.example.org"
	s, ca := support.StartShop(t), startAuthority(t)
	s.Subscribe()
	support.Invite(s.Pat, "viewer")
	s.Another(ca.flags()...)
	pat := s.Pat.On(s.Another(support.SameHost, ca.dns.Flag()).Client)
	support.HoldDomain(t, pat, ca.dns, host)
	ca.await(ca.port, support.AliasOn(pat, host, "guide", support.SomePage).ShortURL)
	doctor := append([]string{"doctor"}, s.Stripe.Flags()...)
	require.Contains(t, s.MustRun(doctor...), "ok    Stripe")

	damage := map[string]string{
		"UPDATE domains SET host = 'other.example.org'":                  "FAIL  each verified domain .* domains with id 1",
		"UPDATE hosts SET name = 'third.example.org'":                    "FAIL  each link on a custom host .* links with id 1",
		"DELETE FROM certificate_files WHERE path LIKE '%.org.key'":      "FAIL  each stored certificate .* " + host,
		"UPDATE invitations SET role = 'owner'":                          "FAIL  each invitation .* invitations with id 1",
		"UPDATE customers SET tier_id = NULL":                            "FAIL  each customer .* users with id",
		"UPDATE tiers SET stripe_price = 'price_no' WHERE name = 'team'": "FAIL  Stripe .* team tier: No such price",
	}
	for statement := range damage {
		support.Execute(t, s.App, statement)
	}
	result := s.Run(doctor...)
	require.NotZero(t, result.Code)
	for _, finding := range damage {
		require.Regexp(t, finding, result.Stdout)
	}
}
