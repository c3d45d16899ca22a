package moderation

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// noticesTo lists a user's notices, newest first, each as its title and body.
func noticesTo(user *harness.User) (told []string) {
	var inbox struct {
		Items []struct{ Title, Body string }
	}
	user.Get("/v1/notices").Expect(http.StatusOK).Decode(&inbox)
	for _, notice := range inbox.Items {
		told = append(told, notice.Title+": "+notice.Body)
	}
	return told
}

func blockEntries(admin *harness.User, list string) *harness.Response {
	return admin.Do(http.MethodPost, "/v1/admin/blocklist", harness.Fields{"list": list, "reason": "Tip from the police"})
}

func liftBlockByID(admin *harness.User, id int64) *harness.Response {
	return admin.Do(http.MethodDelete, fmt.Sprint("/v1/admin/blocks/", id), nil)
}

func TestUnblockedIsSaidOnlyOfLinksThatNoBlockStops(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	sam := app.User("sam@example.com")
	held, freed, sams := pat.Shorten(support.NumberedPage(1)), pat.Shorten(support.NumberedPage(2)), sam.Shorten(support.NumberedPage(3))
	support.DecideOn(root, held, "block_link").Expect(http.StatusOK)
	support.DecideOn(root, sams, "block_link").Expect(http.StatusOK)
	blockEntries(root, "example.com").Expect(http.StatusOK)

	said := app.MustRun("block", "remove", "example.com")
	require.Contains(t, noticesTo(pat)[0], "Your link /"+freed.Code+" was unblocked")
	require.NotContains(t, fmt.Sprint(noticesTo(sam)), "unblocked")
	require.Contains(t, said, "2 links stay blocked")

	blockEntries(root, "example.com").Expect(http.StatusOK)
	appealFor(sam, sams).Expect(http.StatusCreated)
	answerAppeal(root, sams, "accepted").Expect(http.StatusOK)
	require.NotContains(t, fmt.Sprint(noticesTo(sam)), "unblocked")
}

func TestBlocksLiftedAtOnceFreeALinkOnce(t *testing.T) {
	t.Parallel()
	_, root, pat := support.StartConsole(t)
	link := pat.Shorten("https://a.b.example.com/page")
	blockEntries(root, "example.com\nb.example.com\na.b.example.com\na.b.example.com/page").Expect(http.StatusOK)
	stops, before := support.CaseOf(root, link).Blocks, len(noticesTo(pat))
	lifts := harness.AtOnce(len(stops), func(i int) *harness.Response { return liftBlockByID(root, stops[i].ID) })
	require.Equal(t, map[int]int{http.StatusNoContent: 4}, support.CountStatuses(lifts))
	require.Len(t, noticesTo(pat), before+1)
}

func TestARestoredUserIsToldWhatStaysBlocked(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	support.DecideOn(root, pat.Shorten(support.SomePage), "block_link").Expect(http.StatusOK)
	support.SuspendUser(root, pat).Expect(http.StatusOK)
	console := app.SignIn(root)
	toast := console.Follow(console.Submit(support.ConsolePath(pat)+"/restore", nil)).HTML().Find("#toasts").Text()
	require.NotContains(t, fmt.Sprint(noticesTo(pat)), "unblocked")
	require.Regexp(t, "^Your account was restored: .*1 link stays blocked", noticesTo(pat)[0])
	require.Contains(t, toast, "1 link stays blocked")
}

func TestTheAllowlistCountsOnlyTheLinksThatItFrees(t *testing.T) {
	t.Parallel()
	app, pat, feed := startWithFeed(t, "evil.example")
	root, link := app.Admin("root@example.com"), pat.Shorten(support.SomePage)
	feed.Publish("example.com")
	app.Clock.Advance(support.OneDay)
	support.AwaitVisit(t, app, link, http.StatusForbidden)
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	allowed := root.Do(http.MethodPost, "/v1/admin/allowlist", harness.Fields{"pattern": "example.com", "reason": "Ours"})
	require.Contains(t, allowed.Body, `"released_links":0`)
}

func TestAnOldAnswerDoesNotSayThatABlockedLinkWorks(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := pat.Shorten(support.SomePage)
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	appealFor(pat, link).Expect(http.StatusCreated)
	answerAppeal(root, link, "accepted").Expect(http.StatusOK)
	require.Equal(t, "Looked again.\nThe link works again.", support.CaseOf(root, link).Appeal.Answer)

	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	for _, page := range []*harness.Response{
		app.SignIn(pat).Open(support.LinkPage(link)), pat.Get(harness.LinkPath(link.Code) + "/appeal"),
		app.SignIn(root).Open(support.CasePath(link)),
	} {
		require.NotContains(t, page.Expect(http.StatusOK).Body, "works again")
		require.Contains(t, page.Body, "blocked again")
	}
}

func TestAnAcceptedAppealDoesNotSayThatAUsedUpLinkWorks(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	sam := app.Premium("sam@example.com")
	link := support.Controlled(sam, harness.Fields{"long_url": support.SomePage, "max_clicks": 1})
	app.Visit(link.Code).Expect(http.StatusFound)
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	appealFor(sam, link).Expect(http.StatusCreated)
	answerAppeal(root, link, "accepted").Expect(http.StatusOK)
	require.Contains(t, noticesTo(sam)[0], "no longer blocked, but its clicks are used up")
}

func TestAnAppealEndsWithTheLastBlock(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := pat.Shorten(support.SomePage)
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	support.DecideOn(root, link, "block_host").Expect(http.StatusOK)
	appealFor(pat, link).Expect(http.StatusCreated)
	for i, block := range support.CaseOf(root, link).Blocks {
		liftBlockByID(root, block.ID).Expect(http.StatusNoContent)
		require.Equal(t, []string{"open", "accepted"}[i], support.CaseOf(root, link).Appeal.Outcome)
	}
	require.NotContains(t, root.Get("/v1/admin/reports").Body, link.ShortURL)

	support.DecideOn(root, link, "block_host").Expect(http.StatusOK)
	appealFor(pat, link).Expect(http.StatusCreated)
	pat.Edit(link.Code, harness.Fields{"long_url": "https://example.org/"}).Expect(http.StatusOK)
	require.Equal(t, "withdrawn", support.CaseOf(root, link).Appeal.Outcome)
	require.Equal(t, []string{"Withdrawn"}, support.Shown(app.SignIn(root).Open(support.CasePath(link)).HTML(), "#appeal-record .badge"))
}

func TestWhoeverAppealsIsToldTheOutcome(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	root, made := app.Admin("root@example.com"), support.ShortenMany(crew.Editor, 3)
	for _, link := range made {
		support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
		appealFor(crew.Editor, link).Expect(http.StatusCreated)
	}
	answerAppeal(root, made[0], "rejected").Expect(http.StatusOK)
	require.Contains(t, noticesTo(crew.Editor), "Your appeal for /"+made[0].Code+" was rejected: Looked again.")
	require.Contains(t, noticesTo(crew.Owner), "The appeal for /"+made[0].Code+" was rejected: Looked again.")
	liftAll(root, made[1])
	require.Contains(t, noticesTo(crew.Editor)[0], "Your appeal for /"+made[1].Code+" was accepted")
	require.NotContains(t, fmt.Sprint(noticesTo(crew.Viewer)), "appeal")

	crew.Owner.Do(http.MethodDelete, support.MemberPath(crew.Editor), nil).Expect(http.StatusNoContent)
	answerAppeal(root, made[2], "rejected").Expect(http.StatusOK)
	toFormerMember := fmt.Sprintf("notices WHERE user_id = %d AND title LIKE '%%/%s %%'", crew.Editor.Actor.UserID, made[2].Code)
	require.Zero(t, support.CountRows(t, app, toFormerMember))
}

func TestASuspendedUserIsToldTheReason(t *testing.T) {
	t.Parallel()
	site := support.StartProviderSite(t, fakes.Google)
	app, pat := site.App, site.User("pat@gmail.com")
	support.SuspendUser(app.Admin("root@example.com"), pat).Expect(http.StatusOK)
	_, signIn := site.Attempt()
	require.Contains(t, signIn.Expect(http.StatusForbidden).Body, "Reason: Phishing")
	require.Contains(t, pat.Get("/v1/me").ExpectProblem(http.StatusForbidden, "forbidden"), "Reason: Phishing")
	require.Equal(t, 1, support.CountRows(t, app, "notices WHERE body LIKE '%Reason: Phishing%'"), "for the mail, though they have no link")
}

func TestAStrangerIsNotShownAnAdminsReason(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t, "--anonymous")
	support.DecideOn(root, support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusCreated).Link(),
		"block_link").Expect(http.StatusOK)
	blockEntries(root, "bad.example").Expect(http.StatusOK)
	for _, longURL := range []string{support.SomePage, "https://bad.example/"} {
		visitor := app.NewSession()
		visitor.Open("/")
		for _, refused := range []*harness.Response{
			support.ShortenAnonymously(app.Client, longURL), visitor.Submit("/", url.Values{"long_url": {longURL}}),
		} {
			require.NotRegexp(t, "Fake bank|police", refused.Expect(http.StatusUnprocessableEntity).Body)
		}
	}
	require.Contains(t, support.ExpectUnsafe(pat, "https://bad.example/"), "Tip from the police")

	liftRefusals(root)
	require.NotContains(t, support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusUnprocessableEntity).Body,
		"Fake bank", "a repeat")
}

func TestTheCaseNamesTheLinksAuthor(t *testing.T) {
	t.Parallel()
	app, crew := support.StartTeam(t)
	root, link := app.Admin("root@example.com"), crew.Editor.Shorten(support.SomePage)
	head := support.Shown(app.SignIn(root).Open(support.CasePath(link)).HTML(), ".user-head")
	require.Contains(t, head[0], "by editor@example.com, in a workspace of owner@example.com")
	require.Contains(t, root.Get("/v1"+support.CasePath(link)).Body, `"author":"editor@example.com"`)
	require.Contains(t, root.Get("/v1/admin/links?q=editor@").Body, link.ShortURL)
}

func TestTheOverviewCountsTheReportsInTheQueue(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	waiting, settled := pat.Shorten(support.SomePage), pat.Shorten("https://bad.example/")
	for _, link := range []harness.Link{waiting, waiting, settled} {
		support.SendReport(app, link.Code, "spam", "").Expect(http.StatusSeeOther)
	}
	blockEntries(root, "bad.example").Expect(http.StatusOK)
	require.Contains(t, root.Get("/v1/admin/overview").Body, `"open_reports":2,`)
	require.Contains(t, app.SignIn(root).Open("/admin/reports").HTML().Find("#reported").Text(), "2 open reports in all")
}

func TestASourceIsBlockedByAPastedShortLink(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t, "--anonymous")
	link, console := support.ShortenAnonymously(app.Client, support.SomePage).Expect(http.StatusCreated).Link(), app.SignIn(root)
	for _, typed := range []string{link.Code, link.ShortURL, " " + link.ShortURL + "+ ", link.ShortURL + "?qr=1"} {
		question := console.Submit("/admin/anonymous", url.Values{"code": {typed}, "reason": {"Spam"}}).Expect(http.StatusOK)
		require.Contains(t, question.Body, "Block the source of /"+link.Code+"?")
	}
	block := func(typed string) *harness.Response {
		return root.Do(http.MethodPost, "/v1/admin/anonymous-blocks", harness.Fields{"code": typed, "reason": "Spam"})
	}
	block("https://other.example/" + link.Code).Expect(http.StatusUnprocessableEntity)
	block(link.ShortURL).Expect(http.StatusCreated)
	app.Visit(link.Code).Expect(http.StatusForbidden)
}
