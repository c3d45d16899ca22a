package dashboard

import (
	"net/http"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAStaleLinkFormSavesOnlyWhatItsUserChanged(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	link := pat.Create(harness.Fields{"long_url": support.SomePage, "notes": "Two\nlines", "tags": []string{"a"}}).
		Expect(http.StatusCreated).Link()
	stale := session.Open(support.EditPage(link)).HTML()
	pat.Edit(link.Code, harness.Fields{
		"long_url": support.NumberedPage(2), "custom_alias": "theirs", "notes": "Theirs", "tags": []string{"b"}, "forward_query": true,
	}).Expect(http.StatusOK)

	untouched := support.LandOn(session, support.SendForm(t, session, stale, "#edit", url.Values{"notes": {"Two\r\nlines"}}))
	require.Equal(t, []string{"Nothing was changed."}, support.Shown(untouched, "#toasts .toast"))
	support.LandOn(session, support.SendForm(t, session, stale, "#edit", url.Values{"title": {"Mine"}, "utm_source": {"news"}}))
	page := session.Open(support.EditPage(link)).HTML()
	saved := pat.Link("theirs")
	require.Equal(t, []any{"theirs", support.NumberedPage(2) + "?utm_source=news", "Mine", []string{"b"}},
		[]any{saved.Code, saved.LongURL, saved.Title, saved.Tags})
	require.Equal(t, []string{"Theirs"}, support.Shown(page, "#notes"))
	require.Equal(t, 1, page.Find("#forward_query[checked]").Length())
}

func TestALinkFormShowsBothValuesOfAConflictAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	link := pat.Shorten(support.SomePage)
	stale := session.Open(support.EditPage(link)).HTML()
	pat.Edit(link.Code, harness.Fields{"long_url": support.NumberedPage(1), "title": "Alike", "tags": []string{"theirs"}}).
		Expect(http.StatusOK)

	typed := url.Values{"long_url": {support.NumberedPage(2)}, "title": {"Alike"}, "notes": {"Mine"}}
	page := support.ConflictIn(t, support.SendForm(t, session, stale, "#edit", typed), support.NumberedPage(1), support.NumberedPage(2))
	require.Equal(t, []string{support.NumberedPage(2), "theirs"},
		[]string{support.InputValue(page, "#address"), support.InputValue(page, "#tags")})
	require.Equal(t, []string{""}, support.Shown(session.Get(support.EditPage(link)).HTML(), "#notes"))
	app.Visit(link.Code).ExpectRedirect(support.NumberedPage(1))

	typed.Set("custom_alias", "no way")
	invalid := support.SendForm(t, session, stale, "#edit", typed).Expect(http.StatusUnprocessableEntity).HTML()
	require.Len(t, support.Shown(invalid, ".conflict dd"), 2, "another error must not hide the conflict")

	support.LandOn(session, support.SendForm(t, session, page, "#edit", nil))
	require.Equal(t, []string{"Mine"}, support.Shown(session.Get(support.EditPage(link)).HTML(), "#notes"))
	app.Visit(link.Code).ExpectRedirect(support.NumberedPage(2))
}

func TestOneOfManySimultaneousEditsOfAFieldIsSaved(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	link := pat.Shorten(support.SomePage)
	page, answers := session.Open(support.EditPage(link)).HTML(), make([]*harness.Response, 8)
	var senders sync.WaitGroup
	for i := range answers {
		senders.Go(func() {
			answers[i] = support.SendForm(t, session, page, "#edit", url.Values{"title": {support.NumberedPage(i)}})
		})
	}
	senders.Wait()
	require.Equal(t, map[int]int{http.StatusSeeOther: 1, http.StatusConflict: 7}, support.CountStatuses(answers))
}

func TestStaleRulesKeepTheOtherListAndShowAConflict(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	path := support.LinkPage(pat.Shorten(support.SomePage)) + "/routing"
	stale := session.Open(path).HTML()
	support.LandOn(session, support.SendForm(t, session, stale, "#edit",
		url.Values{"countries0": {"DE"}, "rule_url0": {support.NumberedPage(1)}}))

	support.LandOn(session,
		support.SendForm(t, session, stale, "#edit", url.Values{"weight0": {"30"}, "share_url0": {support.NumberedPage(2)}}))
	saved := session.Open(path).HTML()
	require.Equal(t, []string{"DE", "30"}, []string{support.InputValue(saved, "#countries0"), support.InputValue(saved, "#weight0")})

	page := support.ConflictIn(t,
		support.SendForm(t, session, stale, "#edit", url.Values{"languages0": {"de"}, "rule_url0": {support.NumberedPage(3)}}),
		"country DE → "+support.NumberedPage(1), "language de → "+support.NumberedPage(3))
	support.LandOn(session, support.SendForm(t, session, page, "#edit", nil))
	saved = session.Open(path).HTML()
	require.Equal(t, []string{"de", "30"}, []string{support.InputValue(saved, "#languages0"), support.InputValue(saved, "#weight0")})
}

func TestATypedPasswordWinsOverRemovalAndAnUnseenOneIsNotRemoved(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	link := pat.Create(harness.Fields{"long_url": support.SomePage, "password": "the first one"}).Expect(http.StatusCreated).Link()
	stale := session.Open(support.EditPage(link)).HTML()
	support.LandOn(session, support.SendForm(t, session, stale, "#edit",
		url.Values{"remove_password": {"true"}, "password": {"the second one"}}))
	app.Visit(link.Code).Expect(http.StatusOK)
	require.Equal(t, support.SomePage, app.NewSession().Submit("/"+link.Code, url.Values{"password": {"the second one"}}).Location)

	page := support.ConflictIn(t, support.SendForm(t, session, stale, "#edit", url.Values{"remove_password": {"true"}}), "••••••••", "empty")
	app.Visit(link.Code).Expect(http.StatusOK)
	support.LandOn(session, support.SendForm(t, session, page, "#edit", nil))
	app.Visit(link.Code).ExpectRedirect(support.SomePage)
}

func TestANewDestinationGetsTheUTMValuesOnScreen(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	link := pat.Shorten(support.SomePage + "?utm_source=news&utm_medium=email")
	for _, step := range []struct{ typed, want string }{
		{support.NumberedPage(1), support.NumberedPage(1) + "?utm_source=news&utm_medium=email"},
		{support.NumberedPage(2) + "?utm_medium=own", support.NumberedPage(2) + "?utm_medium=own&utm_source=news"},
		{support.NumberedPage(2) + "?utm_medium=own", support.NumberedPage(2) + "?utm_medium=own"},
	} {
		support.LandOn(session, support.SendForm(t, session, session.Open(support.EditPage(link)).HTML(),
			"#edit", url.Values{"long_url": {step.typed}}))
		require.Equal(t, step.want, pat.Link(link.Code).LongURL)
	}
}

func TestAFormReadsTimesInTheZoneThatItNames(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	day := app.Clock.Now().UTC().Add(3 * support.OneDay).Format(time.DateOnly)
	link := pat.Create(harness.Fields{"long_url": support.SomePage, "starts_at": day + "T09:00:00Z"}).Expect(http.StatusCreated).Link()
	first := session.Open(support.EditPage(link)).HTML()
	require.Contains(t, first.Find("#starts_at-note").Text(), "in UTC.")

	session.Client = session.WithHeader("Cookie", "terse_zone=Asia/Kolkata")
	support.LandOn(session, support.SendForm(t, session, first, "#edit", url.Values{"starts_at": {day + "T10:00"}}))
	page := session.Open(support.EditPage(link)).HTML()
	require.Equal(t, day+"T15:30", support.InputValue(page, "#starts_at"))
	require.Contains(t, page.Find("#starts_at-note").Text(), "in Asia/Kolkata.")
}

func TestALinkPagesFormsKeepItsRangeAndFilters(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	view := support.LinkPage(pat.Shorten(support.SomePage)) + "?country=DE&range=7d"
	send := func(selector string, typed url.Values) *harness.Response {
		return support.SendForm(t, session, session.Open(view).HTML(), selector, typed)
	}
	builder := session.Open(session.Open(view).HTML().Find("#edit-link").AttrOr("href", "")).HTML()
	require.Equal(t, view, support.SendForm(t, session, builder, "#edit", url.Values{"long_url": {support.NumberedPage(1)}}).Location)
	_, renewal := support.FormOn(t, session.Open(view).HTML(), "form.link-actions", nil)
	require.Equal(t, view, session.Submit("/app/links/renew", renewal).Location)
	require.Equal(t, view, send("#sharing", nil).Location)
	require.Equal(t, view, support.SendForm(t, session, send("#sharing", nil).HTML(), "#question", nil).Location)
}

func TestACreateFormSentTwiceMakesOneLink(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	for made, typed := range []url.Values{
		{"long_url": {support.SomePage}, "max_clicks": {"1"}},
		{"long_url": {support.SomePage}, "max_clicks": {"1"}}, // From a new page, it is a second link that is meant to be alike.
		{"long_url": {support.SomePage}, "custom_alias": {"once"}},
	} {
		page := session.Open("/app/links/new").HTML()
		first := support.SendForm(t, session, page, "#new", typed).Expect(http.StatusSeeOther).Location
		require.Equal(t, first+"&repeat=1", support.SendForm(t, session, page, "#new", typed).Location)
		require.Len(t, pat.List("").Items, made+1)
	}
	page := session.Open("/app/links/new").HTML()
	for _, title := range []string{"One", "Another"} {
		require.NotContains(t, support.SendForm(t, session, page, "#new",
			url.Values{"long_url": {support.SomePage}, "title": {title}}).Location, "repeat")
	}
	require.Len(t, pat.List("").Items, 5)
}

func TestTheBookmarkletUsedTwiceMakesOneLink(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	use := func(title string, typed url.Values) {
		page := session.Open("/app/links/new?" + url.Values{"url": {support.SomePage}, "title": {title}}.Encode()).HTML()
		support.SendForm(t, session, page, "#new", typed).Expect(http.StatusSeeOther)
	}
	use("Inbox", nil)
	use("(2) Inbox", nil)
	require.Len(t, pat.List("").Items, 1)
	require.Equal(t, "Inbox", pat.List("").Items[0].Title)
	use("Inbox", url.Values{"title": {"For the newsletter"}})
	require.Len(t, pat.List("").Items, 2)
}
