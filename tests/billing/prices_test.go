package billing

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func landingPrices(app *harness.App) string {
	return strings.Join(support.Shown(app.Get("/").Expect(http.StatusOK).HTML(), ".tier-price"), " | ")
}

// awaitPrices moves the clock on until the job that fetches prices has had its turn.
func awaitPrices(t *testing.T, s *support.Shop, want string) {
	t.Helper()
	harness.Eventually(t, want, func() string {
		s.Clock.Advance(time.Second)
		return landingPrices(s.App)
	})
}

func TestPricesAreWrittenAsStripeCountsThem(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	for id, c := range map[string]struct {
		price fakes.StripePrice
		want  string
	}{
		"price_eur":      {fakes.StripePrice{Amount: 120_050, Currency: "eur", Interval: "year"}, "€1,200.50 a year"},
		"price_jpy":      {fakes.StripePrice{Amount: 1500, Currency: "jpy", Interval: "month", IntervalCount: 3}, "¥1,500 every 3 months"},
		"price_kwd":      {fakes.StripePrice{Amount: 2050, Currency: "kwd", Interval: "week"}, "KWD 2.050 a week"},
		"price_isk":      {fakes.StripePrice{Amount: 99_000, Currency: "isk", Interval: "month"}, "ISK 990 a month"},
		"price_cad":      {fakes.StripePrice{Amount: 5, Currency: "cad", Interval: "day"}, "CAD 0.05 a day"},
		"price_tiered":   {fakes.StripePrice{Currency: "usd", Interval: "month", Tiered: true}, "Price shown at checkout"},
		"price_archived": {fakes.StripePrice{Amount: 100, Currency: "usd", Interval: "month", Archived: true}, "Price shown at checkout"},
	} {
		s.Stripe.PutPrice(id, c.price)
		s.SetPrice("premium", id).Expect(http.StatusOK)
		require.NoError(t, s.Server.Billing.RefreshPrices(t.Context()))
		want := "No charge | " + c.want + " | $9 a month"
		require.Equal(t, want, landingPrices(s.App))
		require.Equal(t, want, strings.Join(support.Shown(s.Session.Open("/app/upgrade").HTML(), ".tier-price"), " | "))
	}
}

func TestPricesOutlastAnOutageButNotTheirID(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	const known = "No charge | $9 a month | $9 a month"
	awaitPrices(t, s, known)
	reads := s.Stripe.PriceReads()
	for range 5 {
		require.Equal(t, known, landingPrices(s.App))
	}
	require.Equal(t, reads, s.Stripe.PriceReads())

	s.Stripe.SetDown(true)
	s.Clock.Advance(2 * time.Hour)
	harness.Eventually(t, true, func() bool { return strings.Contains(s.Log.String(), "refresh prices") })
	require.Equal(t, known, landingPrices(s.App))
	require.Equal(t, known, landingPrices(s.Another()), "a node that starts during the outage")

	s.Stripe.PutPrice("price_raised", fakes.StripePrice{Amount: 1200, Currency: "usd", Interval: "month"})
	s.Root.Do(http.MethodPatch, "/v1/admin/tiers/premium", harness.Fields{"price": "price_raised", "price_text": "$9"}).Expect(http.StatusOK)
	require.Equal(t, "No charge | Price shown at checkout | $9 a month", landingPrices(s.App))
	s.Stripe.SetDown(false)
	awaitPrices(t, s, "No charge | $12 a month | $9 a month")
}

func TestPricesDoNotTellASubscriberThatTheyPayTheNewOne(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe()
	s.Stripe.PutPrice("price_raised", fakes.StripePrice{Amount: 1200, Currency: "usd", Interval: "month"})
	s.SetPrice("premium", "price_raised").Expect(http.StatusOK)
	require.Equal(t, []string{"You keep your earlier price"}, support.Shown(s.Session.Open("/app/upgrade").HTML(), ".current .tier-price"))
}

func TestPricesCanBeStatedWithoutStripe(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	set := func(tier, text string) *harness.Response {
		return root.Do(http.MethodPatch, "/v1/admin/tiers/"+tier, harness.Fields{"price_text": text})
	}
	require.Equal(t, "No charge | On request", landingPrices(app))
	require.Contains(t, set("premium", " <b>€90</b> a year ").Expect(http.StatusOK).Body, `"price_text"`)
	require.Equal(t, "No charge | <b>€90</b> a year", landingPrices(app))
	require.Contains(t, set("free", "€1").Body, "cannot have a price")
	require.Contains(t, set("premium", strings.Repeat("9", 41)).Body, "40 characters")

	console := app.SignIn(root)
	form := console.Open("/admin/tiers/2").HTML()
	require.Contains(t, app.MustRun("tier", "set", "premium", "--price-text", "€95 a year"), ` price-text="€95 a year"`)
	save := func(typed url.Values) {
		question := support.SendForm(t, console, form, "#tier", typed).Expect(http.StatusOK).HTML()
		support.SendForm(t, console, question, "#question", nil).Expect(http.StatusSeeOther)
	}
	save(url.Values{"members": {"30"}})
	require.Equal(t, "No charge | €95 a year", landingPrices(app), "the form left the text alone")
	form = console.Open("/admin/tiers/2").HTML()
	save(url.Values{"price_text": {""}})
	require.Equal(t, "No charge | On request", landingPrices(app))
	require.Contains(t, support.AuditLines(root, "")[0], "Price text: €95 a year → none")
}
