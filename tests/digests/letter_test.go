package digests

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAWeeklyDigestCoversTheReadersWeekAndComesInTheirMorning(t *testing.T) {
	t.Parallel()
	// New York's clocks go forward on Sunday the 9th.
	s := startSite(t, "2031-03-03 04:59:00")
	s.setZone(s.pat, "America/New_York")
	early := s.pat.Alias("early", support.SomePage)
	support.VisitTimes(s.Client, early, 4)
	s.pat.AwaitClicks("early", 4)

	s.moveTo("2031-03-03 05:00:00")
	subscribe("weekly", s.pat)
	require.Equal(t, apiDigest{"weekly", s.pat.Email, "America/New_York", "2031-03-10T12:00:00Z"}, digestOf(s.pat))
	for i, country := range []string{"DE", "JP", "BR", "NZ", "FR", "KE"} {
		link := s.pat.Alias(fmt.Sprint("link", i), support.NumberedPage(i))
		visitor := support.VisitorAt(s.Client, fmt.Sprint("203.0.113.", i)).WithHeader("X-Country", country)
		support.VisitTimes(visitor.WithHeader("Referer", fmt.Sprintf("https://site%d.example/", i)), link, 7-i)
		s.pat.AwaitClicks(link.Code, 7-i)
	}
	s.deliverAt("2031-03-03 14:00:00") // The week before ended before they asked.
	for i, instant := range []string{"2031-03-10 03:59:00", "2031-03-10 04:00:00"} {
		s.moveTo(instant)
		support.VisitTimes(s.Client, early, 1)
		s.pat.AwaitClicks("early", 5+i)
	}
	s.deliverAt("2031-03-10 11:59:00")
	require.Empty(t, s.smtp.Letters())

	s.moveTo("2031-03-10 12:01:00") // The node's own schedule sends it.
	letter := support.AwaitLetter(t, s.smtp, 1)
	require.Equal(t, "28 clicks in “pat’s workspace”, 3 March to 9 March 2031", letter.Subject)
	visitors := support.AskReport(t, s.pat, "", "from=2031-03-03&to=2031-03-09&tz=America/New_York").Visitors
	require.Equal(t, 7, visitors)
	require.Equal(t, fmt.Sprintf(`Your weekly digest of “pat’s workspace” for 3 March to 9 March 2031 (America/New_York).

28 clicks, up 600%% from 4 the week before
7 visitors, up 600%% from 1 the week before

Top links
1. /link0: 7 clicks
2. /link1: 6 clicks
3. /link2: 5 clicks
4. /link3: 4 clicks
5. /link4: 3 clicks
The rest: 3 clicks

Top referrers
1. site0.example: 7 clicks
2. site1.example: 6 clicks
3. site2.example: 5 clicks
4. site3.example: 4 clicks
5. site4.example: 3 clicks
The rest: 3 clicks

Top countries
1. Germany: 7 clicks
2. Japan: 6 clicks
3. Brazil: 5 clicks
4. New Zealand: 4 clicks
5. France: 3 clicks
The rest: 3 clicks

%s/app/analytics?_workspace=%d&from=2031-03-03&to=2031-03-09&tz=America%%2FNew_York

You asked for this digest. To stop it, open
%s
`, s.URL, s.pat.Actor.WorkspaceID, unsubscribeURL(letter)), letter.Body)
	s.SignIn(s.pat).Get(harness.LinkIn(letter.Body)).Expect(http.StatusOK)

	s.deliver()
	s.deliverAt("2031-03-17 12:00:00")
	require.Len(t, s.smtp.Letters(), 2)
	require.Contains(t, s.smtp.Letters()[1].Body, "1 click, down 96% from 28 the week before")
}

func TestAMonthlyDigestIsComparedWithTheWholeMonthBefore(t *testing.T) {
	t.Parallel()
	s := startSite(t, "2030-12-31 14:59:00")
	s.setZone(s.pat, "Asia/Tokyo")
	link := s.pat.Alias("spring", support.SomePage)
	// In Tokyo these are in December, January twice, February, and March.
	for i, instant := range []string{
		"2030-12-31 14:59:00", "2030-12-31 15:00:00", "2031-01-31 14:59:00", "2031-01-31 15:00:00", "2031-02-28 15:00:00",
	} {
		s.moveTo(instant)
		support.VisitTimes(s.Client, link, 1)
		s.pat.AwaitClicks(link.Code, i+1)
		if i == 3 {
			subscribe("monthly", s.pat)
		}
	}
	s.deliverAt("2031-02-28 22:59:00")
	require.Empty(t, s.smtp.Letters())
	s.deliverAt("2031-02-28 23:00:00")
	letter := s.onlyDigestTo(s.pat)
	require.Equal(t, "1 click in “pat’s workspace”, February 2031", letter.Subject)
	require.Contains(t, letter.Body, "1 click, down 50% from 2 in January")
	require.Contains(t, letter.Body, "from=2031-02-01&to=2031-02-28&tz=Asia%2FTokyo")
	require.Equal(t, "2031-03-31T23:00:00Z", digestOf(s.pat).NextAt)
}

func TestTheReportsLinkOffersToSwitchWorkspace(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	viewer := support.JoinTeam(t, s.App, s.pat, s.User("sam@example.com"), "viewer")
	subscribe("weekly", viewer)
	s.deliverAt(firstMonday)
	report := support.PathOf(harness.LinkIn(s.onlyDigestTo(viewer).Body))

	session := s.SignIn(viewer)
	session.Submit("/app/workspaces", url.Values{"name": {"Drafts"}}).Expect(http.StatusSeeOther)
	switched := session.Submit(support.FormOn(t, session.Open(report).Expect(http.StatusConflict).HTML(), "#switch", nil))
	require.Equal(t, report, switched.Location)
	support.LandOn(session, switched)
	require.Equal(t, "pat’s workspace", support.WorkspaceOf(session))

	require.NotContains(t, s.SignIn(s.User("stranger@example.com")).Get(report).Expect(http.StatusConflict).Body, "pat’s")
	require.Regexp(t, "^/login", s.Get(report).Expect(http.StatusSeeOther).Location)
}

func TestUsersTextStaysTextInABrandedLetter(t *testing.T) {
	t.Parallel()
	mail := harness.StartMailServer(t)
	s := startSite(t, wednesday, "--smtp-url="+mail.URL)
	support.SetSite(s.Admin("root@example.com"), harness.Fields{"accent": "#0b7285"})
	name := support.Hostile + " " + s.URL + "/app/x"
	s.pat.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": name}).Expect(http.StatusNoContent)
	subscribe("weekly", s.pat)
	s.deliverAt(firstMonday)

	letter := mail.Take(s.pat.Email)
	require.Equal(t, "0 clicks in “"+name+"”, 3 March to 9 March 2031", letter.Subject)
	require.NotContains(t, letter.Text(), "Top ")
	page, err := goquery.NewDocumentFromReader(strings.NewReader(letter.Parts["text/html"]))
	require.NoError(t, err)
	require.Zero(t, page.Find("x-evil").Length())
	require.Contains(t, page.Find("body").Text(), name)
	links := support.Shown(page, "a")
	require.Len(t, links, 2)
	require.Equal(t, "Open the full report", links[0])
	s.Get(links[1]).Expect(http.StatusOK)
}

func TestADigestGivesCampaignsConversionsAndRevenueOnceThereAreAny(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	subscribe("weekly", s.pat)
	link := support.Controlled(s.pat, harness.Fields{"long_url": support.SomePage + "?utm_campaign=spring", "track_conversions": true})
	for _, currency := range []string{"USD", "EUR"} {
		support.PostSale(s.pat, support.ClickID(t, s.Client, link.Code), currency, 1250, currency).Expect(http.StatusCreated)
	}
	s.pat.AwaitClicks(link.Code, 2)
	s.deliverAt(firstMonday)
	body := s.onlyDigestTo(s.pat).Body
	require.Contains(t, body, "2 conversions, up from none the week before\nRevenue: €12.50 and $12.50, against none the week before\n")
	require.Contains(t, body, "Top campaigns\n1. spring: 2 clicks\n")
}
