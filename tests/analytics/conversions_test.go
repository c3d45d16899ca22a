package analytics

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func tracked(user *harness.User, alias string, fields harness.Fields) harness.Link {
	all := harness.Fields{"long_url": support.SomePage, "custom_alias": alias, "track_conversions": true}
	maps.Copy(all, fields)
	return support.Controlled(user, all)
}

func TestOnlyAPersonsClickOnATrackedLinkGetsAnID(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	const destination = "https://example.com/a?b=%2f&terse_id=old#top"
	tracked(user, "shop", harness.Fields{"long_url": destination, "forward_query": true})
	require.Contains(t, user.Get("/v1/urls/shop").Body, `"track_conversions":true`)

	visit := app.Visit("shop?terse_id=theirs&c=1").Expect(http.StatusFound)
	require.Regexp(t, `^https://example\.com/a\?b=%2f&terse_id=[\w-]{44}&c=1#top$`, visit.Location)
	require.Empty(t, visit.Header.Values("Set-Cookie"))
	require.NotEqual(t, support.ClickID(t, app.Client, "shop"), support.ClickID(t, app.Client, "shop"))
	app.WithHeader("User-Agent", support.SlackAgent).Visit("shop").ExpectRedirect(destination)
	app.WithHeader("Sec-Purpose", "prefetch").Visit("shop").ExpectRedirect(destination)
	app.Do(http.MethodHead, "/shop", nil).ExpectRedirect(destination)

	user.Edit("shop", harness.Fields{"track_conversions": nil}).Expect(http.StatusOK)
	app.Visit("shop").ExpectRedirect(destination)
}

func TestAConversionIsReportedUnderItsClicksFiltersWhicheverCameFirst(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.PlaceFlags()...)
	tracked(user, "shop", harness.Fields{"tags": []string{"spring"}})
	munich, austin := support.VisitorIn(app.Client, "DE", "Bavaria", "Munich"), support.VisitorIn(app.Client, "US", "Texas", "Austin")
	app.Clock.Freeze(time.Now()) // The clicks differ only by their nonces.
	late := support.ClickID(t, austin, "shop")
	support.PostSale(user, support.ClickID(t, munich, "shop"), "1", 1250, "eur").Expect(http.StatusCreated)
	support.ClickID(t, austin, "shop")
	support.ClickID(t, austin, "shop")
	user.AwaitClicks("shop", 4)
	support.PostSale(user, late, "2", 300, "JPY").Expect(http.StatusCreated)
	user.Do(http.MethodPost, "/v1/conversions", harness.Fields{"click_id": late, "event": "lead"}).Expect(http.StatusCreated)

	for query, want := range map[string]string{
		"": `"conversions":3,"conversion_rate":0.75,` +
			`"revenue":[{"currency":"EUR","amount":1250},{"currency":"JPY","amount":300}]`,
		"tag=spring&city=Munich": `"conversions":1,"conversion_rate":1,"revenue":[{"currency":"EUR","amount":1250}]`,
		"region=Texas":           `"conversions":2,"conversion_rate":0.6666666666666666,"revenue":[{"currency":"JPY","amount":300}]`,
		"tag=other":              `"conversions":0,"conversion_rate":0,"revenue":[]`,
	} {
		require.Contains(t, user.Get("/v1/stats?"+query).Body, want, query)
	}
	require.Equal(t, [][]string{
		{"city", "clicks", "conversions", "revenue_eur", "revenue_jpy"}, {"Austin", "3", "2", "0.00", "300"}, {"Munich", "1", "1", "12.50", "0"},
	}, support.CSVRecords(t, user.Get("/v1/stats.csv?report=cities")))
	page := app.SignIn(user).Get("/app/analytics").HTML()
	require.Equal(t, []string{"3", "75%", "€12.50", "¥300"}, support.Shown(page, ".stat-value")[3:])
	require.Equal(t, []string{"2 conversions (66.7%) · ¥300", "1 conversion (100%) · €12.50"}, support.Shown(page, "#cities .rank-sales"))
}

func TestARepeatedConversionCountsOnce(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, support.AllowPrivate)
	receiver, link := support.StartReceiver(t), tracked(user, "shop", nil)
	webhook := support.AddWebhook(user, receiver.URL, "conversion.created")
	id, other := support.ClickID(t, app.Client, "shop"), support.ClickID(t, app.Client, "shop")
	nodes := []*harness.User{user, user.On(app.Another().Client)}
	statuses := make([]int, 6)
	var posting sync.WaitGroup
	for i := range statuses {
		posting.Go(func() { statuses[i] = support.PostSale(nodes[i%2], id, "order-1", 500, "USD").Status })
	}
	posting.Wait()
	require.ElementsMatch(t, []int{201, 200, 200, 200, 200, 200}, statuses)
	require.Contains(t, support.PostSale(user, other, "order-1", 900, "USD").Expect(http.StatusOK).Body, `"amount":500`)
	require.Len(t, webhook.Log(), 1)

	message := receiver.Await(1)
	var body struct {
		Data struct{ Conversion map[string]any }
	}
	require.NoError(t, json.Unmarshal(message.Body, &body))
	require.Equal(t, []string{"conversion.created", link.Code}, []string{message.Type, message.Data.Code})
	require.Subset(t, body.Data.Conversion,
		map[string]any{"event": "sale", "amount": 500.0, "currency": "USD", "external_id": "order-1", "click_id": id})

	for _, c := range []struct {
		fields harness.Fields
		status int
	}{
		{harness.Fields{"click_id": id, "event": "lead", "external_id": "order-1"}, 201},
		{harness.Fields{"click_id": id, "event": "lead"}, 201},
		{harness.Fields{"click_id": id, "event": "lead"}, 200},
		{harness.Fields{"click_id": other, "event": "lead"}, 201},
	} {
		user.Do(http.MethodPost, "/v1/conversions", c.fields).Expect(c.status)
	}
	report := support.AskReport(t, user, "", "")
	require.Equal(t, []int{4, 500}, []int{report.Conversions, report.Revenue.In("USD")})
}

func TestABadConversionIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	app, team := support.StartTeam(t)
	user := team.Owner
	tracked(user, "shop", nil)
	app.Clock.Freeze(time.Now().Truncate(time.Millisecond))
	id := support.ClickID(t, app.Client, "shop")
	elsewhere, stranger := support.StartPremium(t)
	tracked(stranger, "shop", nil)
	for cause, changes := range map[string][]harness.Fields{
		"not made here": {
			{"click_id": ""}, {"click_id": "B" + id[1:]}, {"click_id": id[:43]}, {"click_id": id + "\n"},
			{"click_id": support.ClickID(t, elsewhere.Client, "shop")},
		},
		"Name the event":     {{"event": " "}},
		"100 characters":     {{"event": strings.Repeat("e", 101)}},
		"needs its currency": {{"amount": 5}},
		"three-letter":       {{"amount": 5, "currency": "€"}},
		"minor units":        {{"amount": -5, "currency": "USD"}, {"amount": 1e13, "currency": "USD"}},
		"amount":             {{"amount": 12.5, "currency": "USD"}},
	} {
		for _, change := range changes {
			fields := harness.Fields{"click_id": id, "event": "sale"}
			maps.Copy(fields, change)
			require.Contains(t, user.Do(http.MethodPost, "/v1/conversions", fields).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), cause)
		}
	}
	support.PostSale(app.Premium("sam@example.com"), id, "1", 5, "USD").Expect(http.StatusNotFound)
	support.PostSale(team.Viewer, id, "1", 5, "USD").Expect(http.StatusForbidden)
	require.Zero(t, support.CountRows(t, app, "conversions"))

	app.Clock.Advance(90 * support.OneDay)
	support.PostSale(team.Editor, id, "1", 5, "USD").Expect(http.StatusCreated)
	app.Clock.Advance(time.Millisecond)
	require.Contains(t, support.PostSale(user, id, "2", 5, "USD").ExpectProblem(http.StatusUnprocessableEntity, "invalid"),
		"more than 90 days")
	require.Equal(t, 1, support.AskReport(t, user, "", "").Conversions, "it counts on the day that it was posted")
	user.Delete("shop").Expect(http.StatusNoContent)
	support.PostSale(user, id, "1", 5, "USD").Expect(http.StatusNotFound)
}

func TestAConversionOutlastsItsClicksDetail(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	tracked(user, "shop", nil)
	from := "from=" + app.Clock.Now().Format(time.DateOnly)
	support.PostSale(user, support.ClickID(t, app.WithHeader("Referer", "https://old.example/"), "shop"), "1", 700, "USD")
	user.AwaitClicks("shop", 1)
	require.Equal(t, 1, support.AskReport(t, user, "", "referrer=old.example").Conversions)

	app.Clock.Advance(32 * support.OneDay)
	harness.Eventually(t, false, func() bool { return strings.Contains(support.StoredText(t, app), "old.example") })
	report := support.AskReport(t, user, "", from)
	require.Equal(t, []any{700, "Earlier", 700},
		[]any{report.Revenue.In("USD"), report.Referrers[0].Name, report.Referrers[0].Revenue.In("USD")})
}

func TestTrackingIsTurnedOnForASelectionAndSurvivesAnExport(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	session, links := app.SignIn(user), support.ShortenMany(user, 3)
	question := session.Submit("/app/links/track", url.Values{"id": support.LinkIDs(links[:2]...)}).Expect(http.StatusOK).HTML()
	require.Contains(t, support.LandOn(session, session.Submit(support.FormOn(t, question, "#question", nil))).Text(),
		"Turned on conversion tracking for 2 links")
	for i, want := range []int{1, 1, 0} {
		require.Equal(t, want, session.Get(fmt.Sprint("/app/links/", links[i].ID)).Expect(http.StatusOK).HTML().Find("#tracking").Length())
	}
	app.SignIn(app.Premium("sam@example.com")).Submit("/app/links/track", url.Values{"id": support.LinkIDs(links[2]), "confirmed": {"yes"}}).
		Expect(http.StatusNotFound)

	moved, owner := support.StartPremium(t)
	support.ImportFile(t, owner, user.Get("/v1/export").Body)
	require.NotEmpty(t, support.ClickID(t, moved.Client, links[1].Code))
	moved.Visit(links[2].Code).ExpectRedirect(links[2].LongURL)
}

func TestAFilterSaysThatItLeavesOutALateSale(t *testing.T) {
	t.Parallel()
	app, user := support.StartFree(t)
	tracked(user, "shop", nil)
	id := support.ClickID(t, app.WithHeader("Referer", "https://old.example/"), "shop")
	user.AwaitClicks("shop", 1)
	app.Clock.Advance(40 * support.OneDay)
	support.PostSale(user, id, "1", 700, "USD").Expect(http.StatusCreated)
	require.Contains(t, app.SignIn(user).Get("/app/analytics?range=7d&referrer=old.example").Expect(http.StatusOK).Body,
		"Filters leave out 1 conversion whose click has no detail")
}

func TestASaleOnADeletedLinkMakesNoOtherARepeat(t *testing.T) {
	t.Parallel()
	s := startStore(t)
	tracked(s.user, "one", nil)
	tracked(s.user, "two", nil)
	first, second := support.ClickID(t, s.Client, "one"), support.ClickID(t, s.Client, "two")
	support.PostSale(s.user, first, "order", 100, "USD").Expect(http.StatusCreated)
	s.user.Delete("one").Expect(http.StatusNoContent)
	support.PostSale(s.user, second, "order", 200, "USD").Expect(http.StatusCreated)
	require.Equal(t, 200, support.AskReport(t, s.user, "", "").Revenue.In("USD"))
}

func TestEventsAreExportedAsTheyAreShown(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	require.Equal(t, "event,conversions,revenue_eur\nsale,1,12.50\n", c.Owner.Get("/v1/stats.csv?report=events").Body)
}
