package billing

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

type money struct {
	Currency, Text string
	Amount         int64
}

type figures struct {
	SignUps int `json:"sign_ups"`
	Active  int `json:"active_accounts"`
	Billing *struct {
		Paying        int `json:"paying_accounts"`
		Ending        int `json:"ending_accounts"`
		Unknown       int `json:"accounts_of_unknown_amount"`
		MRR           []money
		Cancellations int
	}
}

func figuresOf(admin *harness.User, days int) (got figures) {
	admin.Get(fmt.Sprint("/v1/admin/overview?days=", days)).Expect(http.StatusOK).Decode(&got)
	return got
}

// subscribeAnother has a new user buy premium, and then changes their subscription in Stripe.
func subscribeAnother(s *support.Shop, email string, edit func(*fakes.StripeSubscription)) {
	s.Session = s.SignIn(s.User(email))
	s.Subscribe()
	s.Stripe.Change(edit)
	s.Deliver()
}

func TestRevenueIsWhatEachSubscriberPaysInAMonth(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Premium("granted@example.com")
	require.Zero(t, figuresOf(s.Root, 30).Billing.Paying)
	s.Subscribe()

	for id, price := range map[string]fakes.StripePrice{
		"price_yearly":    {Amount: 12_000, Currency: "usd", Interval: "year", OtherCurrencies: map[string]int64{"eur": 9600}},
		"price_weekly":    {Amount: 300, Currency: "usd", Interval: "week", IntervalCount: 2},
		"price_quarterly": {Amount: 1000, Currency: "jpy", Interval: "month", IntervalCount: 3, Package: 5},
		"price_tiered":    {Currency: "usd", Interval: "month", Tiered: true},
		"price_nothing":   {Currency: "usd", Interval: "month"},
	} {
		s.Stripe.PutPrice(id, price)
	}
	for i, edit := range []func(*fakes.StripeSubscription){
		func(sub *fakes.StripeSubscription) { sub.Price, sub.Quantity = "price_yearly", 3 },
		func(sub *fakes.StripeSubscription) { sub.Price, sub.Currency = "price_yearly", "eur" },
		func(sub *fakes.StripeSubscription) { sub.Price, sub.Status = "price_weekly", "past_due" },
		func(sub *fakes.StripeSubscription) { sub.Price, sub.Quantity = "price_quarterly", 6 },
		func(sub *fakes.StripeSubscription) { sub.Price, sub.CancelAtPeriodEnd = "price_tiered", true },
		func(sub *fakes.StripeSubscription) { sub.Price = "price_nothing" },
		func(sub *fakes.StripeSubscription) { sub.Status = "trialing" },
		func(sub *fakes.StripeSubscription) { sub.CollectionPaused = true },
	} {
		subscribeAnother(s, fmt.Sprintf("user%d@example.com", i), edit)
	}
	s.SetPrice("premium", "price_weekly").Expect(http.StatusOK)

	got := figuresOf(s.Root, 30).Billing
	require.Equal(t, []int{6, 1, 1}, []int{got.Paying, got.Ending, got.Unknown})
	require.Equal(t, []money{{"usd", "$45.50", 900 + 3000 + 650}, {"eur", "€8", 800}, {"jpy", "¥667", 667}}, got.MRR)
	page := s.SignIn(s.Root).Open("/admin").HTML()
	require.Equal(t, []string{"6", "$45.50", "€8", "¥667", "0"}, support.Shown(page, "#revenue .stat-value"))
	require.Contains(t, page.Find("#revenue").Text(), "Leaves out 1 account")

	s.Stripe.SetDown(true)
	s.Clock.Advance(8 * support.OneDay)
	got = figuresOf(s.Root, 30).Billing
	require.Equal(t, 5, got.Paying, "the failed payment's grace has ended")
	require.Equal(t, "$39", got.MRR[0].Text)
}

func TestRevenueCountsEachCancellationOnceOnTheDayThatItEnds(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	cancellations := func(days int) int { return figuresOf(s.Root, days).Billing.Cancellations }
	s.Subscribe()
	s.Stripe.Change(func(sub *fakes.StripeSubscription) { sub.CancelAt = s.Clock.Now().Add(time.Hour) })
	s.Deliver()
	require.Zero(t, cancellations(30), "it still runs")

	s.Stripe.SetDown(true)
	s.Clock.Advance(10 * support.OneDay)
	s.Stripe.SetDown(false)
	require.Equal(t, []string{"canceled"}, s.Stripe.Statuses())
	s.Deliver()
	require.Equal(t, []int{0, 1}, []int{cancellations(7), cancellations(30)})

	// This one begins and ends before Terse hears of it.
	s.Pay(s.CheckOut("premium")).Expect(http.StatusSeeOther)
	s.Stripe.SetStatus("canceled")
	events := s.Stripe.TakeEvents()
	slices.Reverse(events)
	harness.AtOnce(2*len(events), func(i int) *harness.Response { return s.SendEvent(events[i%len(events)]).Expect(http.StatusOK) })
	require.Equal(t, []int{1, 2}, []int{cancellations(7), cancellations(30)})

	s.Subscribe()
	s.Stripe.DeleteCustomers()
	s.Deliver()
	require.Equal(t, 3, cancellations(30))

	s.Subscribe()
	support.DeleteAccount(s.SignIn(s.Pat)).Expect(http.StatusSeeOther)
	s.Deliver()
	require.Equal(t, 4, cancellations(30))
	require.Zero(t, figuresOf(s.Root, 30).Billing.Paying)
}

func TestRevenueComesToCountTheFirstReleasesSubscriber(t *testing.T) {
	t.Parallel()
	s := support.StartShop(t)
	s.Subscribe() // Every fake's first customer has the id that the release stored.
	engine := map[bool]string{true: "postgres", false: "sqlite"}[harness.OnPostgres()]
	prefix := filepath.Join(support.ReleasedFolder, "1.0.0", engine)
	var saved struct{ At time.Time }
	require.NoError(t, json.Unmarshal(support.ReadPacked(t, prefix+".answers.gz"), &saved))
	app := support.LoadReleased(t, harness.Install(t), prefix).Start(append(s.Stripe.Flags(), "--role=app")...)
	app.Clock.Freeze(saved.At)
	admin := app.Admin("new-admin@example.com")
	require.Equal(t, []string{"1", "Not known", "0"}, support.Shown(app.SignIn(admin).Open("/admin").HTML(), "#revenue .stat-value"))
	require.Greater(t, figuresOf(admin, 30).Active, 1, "those whose sessions and keys show a use")

	require.NoError(t, app.Server.Billing.Reconcile(t.Context()))
	require.Equal(t, []money{{"usd", "$9", 900}}, figuresOf(admin, 30).Billing.MRR)
}

func TestOverviewCountsSignUpsAndActiveAccountsWithoutStripe(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link, session := pat.Shorten(support.SomePage), app.SignIn(pat)
	app.Clock.Advance(10 * support.OneDay)
	sam := app.User("sam@example.com")
	app.Visit(link.Code).ExpectRedirect(link.LongURL)
	require.Equal(t, figures{SignUps: 1, Active: 1}, figuresOf(root, 7), "a visit is not its owner's doing")
	require.Equal(t, figures{SignUps: 3, Active: 2}, figuresOf(root, 30))

	session.Open("/app/links").Expect(http.StatusOK)
	sam.Me()
	page := app.SignIn(root).Open("/admin?days=7").HTML()
	require.Equal(t, []string{"1", "3"}, support.Shown(page, "#accounts .stat-value"))
	require.Zero(t, page.Find("#revenue").Length())

	support.Execute(t, app, "DELETE FROM active_users")
	session.Open("/app/links").Expect(http.StatusOK)
	require.Zero(t, support.CountRows(t, app, "active_users"), "only the day's first page view writes")
}
