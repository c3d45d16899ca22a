package tests

import (
	"net/http"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// sendForm sends a form as a browser would, with its lists and text areas, and with some fields replaced.
func sendForm(t *testing.T, session *harness.Session, page *goquery.Document, selector string, typed url.Values) *harness.Response {
	t.Helper()
	action, values := formOn(t, page, selector, nil)
	for _, area := range page.Find(selector + " textarea").EachIter() {
		values.Set(area.AttrOr("name", ""), area.Text())
	}
	for _, option := range page.Find(selector + " option[selected]").EachIter() {
		values.Set(option.Parent().AttrOr("name", ""), option.AttrOr("value", ""))
	}
	for name, value := range typed {
		require.NotZero(t, page.Find(selector+` [name="`+name+`"]`).Length(), name)
		values[name] = value
	}
	return session.Submit(action, values)
}

// conflictIn requires a conflict that shows these values: the saved one and then the typed one, for each field.
func conflictIn(t *testing.T, response *harness.Response, values ...string) *goquery.Document {
	t.Helper()
	page := response.Expect(http.StatusConflict).HTML()
	require.Equal(t, values, shown(page, ".conflict dd"))
	return page
}

func inputValue(page *goquery.Document, selector string) string {
	return page.Find(selector).AttrOr("value", "missing")
}

func TestAStaleLinkFormSavesOnlyWhatItsUserChanged(t *testing.T) {
	t.Parallel()
	_, pat, session := openDashboard(t)
	link := pat.Create(harness.Fields{"long_url": somePage, "notes": "Two\nlines", "tags": []string{"a"}}).Expect(http.StatusCreated).Link()
	stale := session.Open(linkPage(link)).HTML()
	pat.Edit(link.Code, harness.Fields{
		"long_url": numberedPage(2), "custom_alias": "theirs", "notes": "Theirs", "tags": []string{"b"}, "forward_query": true,
	}).Expect(http.StatusOK)

	untouched := landOn(session, sendForm(t, session, stale, "#edit", url.Values{"notes": {"Two\r\nlines"}}))
	require.Equal(t, []string{"Nothing was changed."}, shown(untouched, "#toasts .toast"))
	page := landOn(session, sendForm(t, session, stale, "#edit", url.Values{"title": {"Mine"}, "utm_source": {"news"}}))
	saved := pat.Link("theirs")
	require.Equal(t, []any{"theirs", numberedPage(2) + "?utm_source=news", "Mine", []string{"b"}}, []any{saved.Code, saved.LongURL, saved.Title, saved.Tags})
	require.Equal(t, []string{"Theirs"}, shown(page, "#notes"))
	require.Equal(t, 1, page.Find("#forward_query[checked]").Length())
}

func TestALinkFormShowsBothValuesOfAConflictAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	app, pat, session := openDashboard(t)
	link := pat.Shorten(somePage)
	stale := session.Open(linkPage(link)).HTML()
	pat.Edit(link.Code, harness.Fields{"long_url": numberedPage(1), "title": "Alike", "tags": []string{"theirs"}}).Expect(http.StatusOK)

	typed := url.Values{"long_url": {numberedPage(2)}, "title": {"Alike"}, "notes": {"Mine"}}
	page := conflictIn(t, sendForm(t, session, stale, "#edit", typed), numberedPage(1), numberedPage(2))
	require.Equal(t, []string{numberedPage(2), "theirs"}, []string{inputValue(page, "#long_url"), inputValue(page, "#tags")})
	require.Equal(t, []string{""}, shown(session.Get(linkPage(link)).HTML(), "#notes"))
	app.Visit(link.Code).ExpectRedirect(numberedPage(1))

	typed.Set("custom_alias", "no way")
	invalid := sendForm(t, session, stale, "#edit", typed).Expect(http.StatusUnprocessableEntity).HTML()
	require.Len(t, shown(invalid, ".conflict dd"), 2, "another error must not hide the conflict")

	require.Equal(t, []string{"Mine"}, shown(landOn(session, sendForm(t, session, page, "#edit", nil)), "#notes"))
	app.Visit(link.Code).ExpectRedirect(numberedPage(2))
}

func TestOneOfManySimultaneousEditsOfAFieldIsSaved(t *testing.T) {
	t.Parallel()
	_, pat, session := openDashboard(t)
	link := pat.Shorten(somePage)
	page, answers := session.Open(linkPage(link)).HTML(), make([]*harness.Response, 8)
	var senders sync.WaitGroup
	for i := range answers {
		senders.Go(func() { answers[i] = sendForm(t, session, page, "#edit", url.Values{"title": {numberedPage(i)}}) })
	}
	senders.Wait()
	require.Equal(t, map[int]int{http.StatusSeeOther: 1, http.StatusConflict: 7}, countStatuses(answers))
}

func TestAStaleRulesPageKeepsTheOtherListAndShowsAConflict(t *testing.T) {
	t.Parallel()
	_, pat, session := openDashboard(t)
	path := linkPage(pat.Shorten(somePage)) + "/routing"
	stale := session.Open(path).HTML()
	landOn(session, sendForm(t, session, stale, "#routing", url.Values{"countries0": {"DE"}, "rule_url0": {numberedPage(1)}}))

	saved := landOn(session, sendForm(t, session, stale, "#routing", url.Values{"weight0": {"30"}, "share_url0": {numberedPage(2)}}))
	require.Equal(t, []string{"DE", "30"}, []string{inputValue(saved, "#countries0"), inputValue(saved, "#weight0")})

	page := conflictIn(t, sendForm(t, session, stale, "#routing", url.Values{"languages0": {"de"}, "rule_url0": {numberedPage(3)}}),
		"country DE → "+numberedPage(1), "language de → "+numberedPage(3))
	saved = landOn(session, sendForm(t, session, page, "#routing", nil))
	require.Equal(t, []string{"de", "30"}, []string{inputValue(saved, "#languages0"), inputValue(saved, "#weight0")})
}

func TestATypedPasswordWinsOverRemovalAndAnUnseenOneIsNotRemoved(t *testing.T) {
	t.Parallel()
	app, pat, session := openDashboard(t)
	link := pat.Create(harness.Fields{"long_url": somePage, "password": "the first one"}).Expect(http.StatusCreated).Link()
	stale := session.Open(linkPage(link)).HTML()
	landOn(session, sendForm(t, session, stale, "#edit", url.Values{"remove_password": {"true"}, "password": {"the second one"}}))
	app.Visit(link.Code).Expect(http.StatusOK)
	require.Equal(t, somePage, app.NewSession().Submit("/"+link.Code, url.Values{"password": {"the second one"}}).Location)

	page := conflictIn(t, sendForm(t, session, stale, "#edit", url.Values{"remove_password": {"true"}}), "••••••••", "empty")
	app.Visit(link.Code).Expect(http.StatusOK)
	landOn(session, sendForm(t, session, page, "#edit", nil))
	app.Visit(link.Code).ExpectRedirect(somePage)
}

func TestANewDestinationGetsTheUTMValuesOnScreen(t *testing.T) {
	t.Parallel()
	_, pat, session := openDashboard(t)
	link := pat.Shorten(somePage + "?utm_source=news&utm_medium=email")
	for _, step := range []struct{ typed, want string }{
		{numberedPage(1), numberedPage(1) + "?utm_source=news&utm_medium=email"},
		{numberedPage(2) + "?utm_medium=own", numberedPage(2) + "?utm_medium=own&utm_source=news"},
		{numberedPage(2) + "?utm_medium=own", numberedPage(2) + "?utm_medium=own"},
	} {
		landOn(session, sendForm(t, session, session.Open(linkPage(link)).HTML(), "#edit", url.Values{"long_url": {step.typed}}))
		require.Equal(t, step.want, pat.Link(link.Code).LongURL)
	}
}

func TestAFormReadsTimesInTheZoneThatItNames(t *testing.T) {
	t.Parallel()
	app, pat, session := openDashboard(t)
	day := app.Clock.Now().UTC().Add(3 * oneDay).Format(time.DateOnly)
	link := pat.Create(harness.Fields{"long_url": somePage, "starts_at": day + "T09:00:00Z"}).Expect(http.StatusCreated).Link()
	first := session.Open(linkPage(link)).HTML()
	require.Contains(t, first.Find("#starts_at-note").Text(), "In UTC.")

	session.Client = session.WithHeader("Cookie", "terse_zone=Asia/Kolkata")
	page := landOn(session, sendForm(t, session, first, "#edit", url.Values{"starts_at": {day + "T10:00"}}))
	require.Equal(t, day+"T15:30", inputValue(page, "#starts_at"))
	require.Contains(t, page.Find("#starts_at-note").Text(), "In Asia/Kolkata.")
}

func TestALinkPagesFormsKeepItsRangeAndFilters(t *testing.T) {
	t.Parallel()
	_, pat, session := openDashboard(t)
	view := linkPage(pat.Shorten(somePage)) + "?country=DE&range=7d"
	send := func(selector string, typed url.Values) *harness.Response {
		return sendForm(t, session, session.Open(view).HTML(), selector, typed)
	}
	require.Equal(t, view, send("#edit", url.Values{"long_url": {numberedPage(1)}}).Location)
	require.Equal(t, view, send("#history form", nil).Location)
	_, renewal := formOn(t, session.Open(view).HTML(), ".link-actions", nil)
	require.Equal(t, view, session.Submit("/app/links/renew", renewal).Location)
	require.Equal(t, view, send("#sharing", nil).Location)
	require.Equal(t, view, sendForm(t, session, send("#sharing", nil).HTML(), "#question", nil).Location)
}

func TestACreateFormSentTwiceMakesOneLink(t *testing.T) {
	t.Parallel()
	_, pat, session := openDashboard(t)
	for made, typed := range []url.Values{
		{"long_url": {somePage}, "max_clicks": {"1"}},
		{"long_url": {somePage}, "max_clicks": {"1"}}, // From a new page, it is a second link that is meant to be alike.
		{"long_url": {somePage}, "custom_alias": {"once"}},
	} {
		page := session.Open("/app/links").HTML()
		first := sendForm(t, session, page, "#create", typed).Expect(http.StatusSeeOther).Location
		require.Equal(t, first+"&repeat=1", sendForm(t, session, page, "#create", typed).Location)
		require.Len(t, pat.List("").Items, made+1)
	}
	page := session.Open("/app/links").HTML()
	for _, title := range []string{"One", "Another"} {
		require.NotContains(t, sendForm(t, session, page, "#create", url.Values{"long_url": {somePage}, "title": {title}}).Location, "repeat")
	}
	require.Len(t, pat.List("").Items, 5)
}

func TestTheBookmarkletUsedTwiceMakesOneLink(t *testing.T) {
	t.Parallel()
	_, pat, session := openDashboard(t)
	use := func(title string, typed url.Values) {
		page := session.Open("/app/links/new?" + url.Values{"url": {somePage}, "title": {title}}.Encode()).HTML()
		sendForm(t, session, page, "#create", typed).Expect(http.StatusSeeOther)
	}
	use("Inbox", nil)
	use("(2) Inbox", nil)
	require.Len(t, pat.List("").Items, 1)
	require.Equal(t, "Inbox", pat.List("").Items[0].Title)
	use("Inbox", url.Values{"title": {"For the newsletter"}})
	require.Len(t, pat.List("").Items, 2)
}
