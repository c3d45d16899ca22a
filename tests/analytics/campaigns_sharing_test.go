package analytics

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestTheReaderOfASharedCampaignCanNarrowItButNotWidenIt(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	shared := support.ShareURL(support.ShareReport(c.Editor, "utm_campaign", "spring").Expect(http.StatusCreated))
	require.Equal(t, shared, support.ShareURL(support.ShareReport(c.Owner, "utm_campaign", " SPRING").Expect(http.StatusOK)))

	for query, clicks := range map[string]string{
		"": "5", "utm_source=social": "2", "city=Munich": "1", fmt.Sprint("link=", c.post.ID): "2", "utm_campaign=": "5",
		"utm_campaign=(none)": "0", "tag=Other": "5", "destination=x": "5", "_workspace=9": "5",
		fmt.Sprint("compare=link:", c.plain.ID, "&compare=tag:Other"): "5",
	} {
		answer := c.Get(shared + "?" + query).Expect(http.StatusOK)
		require.Equal(t, clicks, support.Shown(answer.HTML(), ".stat-value")[0], query)
		require.Empty(t, answer.Header.Values("Set-Cookie"))
		for _, private := range []string{"example.com", "secret", "Private title", "plain", "client-a", "tier", "/app/links", "/app/analytics"} {
			require.NotContains(t, answer.Body, private, query)
		}
	}
	c.Get(fmt.Sprint(shared, "?link=", c.plain.ID)).Expect(http.StatusNotFound)
	require.Contains(t, c.Get(shared+"?tag=Other").HTML().Find("#ignored").Text(), "“tag”")
	require.Equal(t, []string{"1 conversion (100%) · €12.50"}, support.Shown(c.Get(shared).HTML(), "#cities .rank-sales"))

	ofLink := c.Get(support.ShareURL(c.Owner.Do(http.MethodPost, "/v1/urls/mail/share", nil)) + "?chart=conversions&utm_campaign=guess")
	require.Equal(t, []string{"3", "1", "0"}, support.Shown(ofLink.HTML(), ".stat-value"))
	require.NotRegexp(t, "€|1 conversion|Spring", ofLink.Body)
}

func TestASharedReportEndsWithItsMakerOrOnRequest(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	for _, bad := range [][3]string{
		{"tag", "nothing", "No link has the tag"}, {"utm_campaign", "(none)", "Give the name"}, {"domain", c.host, "kind"},
	} {
		require.Contains(t, support.ShareReport(c.Owner, bad[0], bad[1]).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), bad[2])
	}
	support.ShareReport(c.Viewer, "tag", "client-a").Expect(http.StatusForbidden)
	editors := support.ShareURL(support.ShareReport(c.Editor, "tag", "client-a").Expect(http.StatusCreated))
	var owners struct {
		ID  int64
		URL string
	}
	support.ShareReport(c.Owner, "tag", "Other").Expect(http.StatusCreated).Decode(&owners)
	path, stop := fmt.Sprint("/v1/stats/shares/", owners.ID), fmt.Sprint("/app/analytics/shares/", owners.ID, "/stop")

	sam := c.Premium("sam@example.com")
	require.JSONEq(t, `{"items": []}`, sam.Get("/v1/stats/shares").Body)
	sam.Do(http.MethodDelete, path, nil).Expect(http.StatusNotFound)
	c.SignIn(sam).Submit(stop, url.Values{"confirmed": {"yes"}}).Expect(http.StatusNotFound)
	c.Viewer.Do(http.MethodDelete, path, nil).Expect(http.StatusForbidden)

	root := c.Admin("root@example.com")
	for _, user := range []*harness.User{c.Editor, c.Owner} {
		support.SuspendUser(root, user).Expect(http.StatusOK)
		c.Get(editors).Expect(http.StatusNotFound)
		root.Do(http.MethodPost, "/v1"+support.ConsolePath(user)+"/restore", nil).Expect(http.StatusOK)
		c.Get(editors).Expect(http.StatusOK)
	}
	c.Owner.Do(http.MethodDelete, support.MemberPath(c.Editor), nil).Expect(http.StatusNoContent)
	c.Get(editors).Expect(http.StatusNotFound)
	require.Contains(t, c.Owner.Get("/v1/notices").Body, "1 shared page of statistics ended")

	session := c.SignIn(c.Owner)
	question := session.Submit(stop, nil).Expect(http.StatusOK).HTML()
	c.Get(owners.URL).Expect(http.StatusOK)
	require.Zero(t, support.LandOn(session, session.Submit(support.FormOn(t, question, "#question", nil))).Find("#shares li").Length())
	c.Get(owners.URL).Expect(http.StatusNotFound)
	c.Owner.Do(http.MethodDelete, path, nil).Expect(http.StatusNotFound)
}

func TestASharedCampaignLeavesOutABlockedLink(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	shared := support.ShareURL(support.ShareReport(c.Owner, "utm_campaign", "spring"))
	c.Owner.Do(http.MethodPatch, "/v1/urls/mail", harness.Fields{"long_url": "https://bad.example/?utm_campaign=spring"}).Expect(http.StatusOK)
	require.Equal(t, "5", support.Shown(c.Get(shared).HTML(), ".stat-value")[0])
	c.MustRun("block", "add", "bad.example", "--reason", "phishing")
	require.Equal(t, "2", support.Shown(c.Get(shared).HTML(), ".stat-value")[0])
	c.Get(fmt.Sprint(shared, "?link=", c.mail.ID)).Expect(http.StatusNotFound)
}

func TestSharingSaysWhichFiltersTheReportWillNotHave(t *testing.T) {
	t.Parallel()
	c := startCampaigns(t)
	warning := func(query string) string {
		form := c.session.Get("/app/analytics?"+query).HTML().Find("#share-report").AttrOr("href", "")
		return c.session.Get(form).Expect(http.StatusOK).HTML().Find("#unshared").Text()
	}
	require.Contains(t, warning("utm_campaign=spring&tag=other&city=Austin"), "was filtered by tag and city.")
	require.Contains(t, warning("utm_source=mail&source=QR+code"), "was filtered by UTM source and QR code or link.")
	require.Empty(t, warning("utm_campaign=spring&range=7d"))
}
