package links

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func selectLinks(user *harness.User, verb string, body harness.Fields) *harness.Response {
	return user.Do(http.MethodPost, "/v1/selection/"+verb, body)
}

// actOnLinks confirms a bulk action in the dashboard, and returns its toast.
func actOnLinks(t *testing.T, session *harness.Session, verb string, more url.Values, links ...harness.Link) string {
	t.Helper()
	form := url.Values{"id": support.LinkIDs(links...), "confirmed": {"yes"}}
	maps.Copy(form, more)
	toasts := support.Shown(support.LandOn(session, session.Submit("/app/links/"+verb, form)), "#toasts .toast")
	require.Len(t, toasts, 1)
	return toasts[0]
}

func TestTaggingCountsOnlyTheLinksThatChanged(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	tagged, bare := support.Controlled(pat, harness.Fields{"tags": []string{"Spring"}}), pat.Shorten(support.SomePage)
	toast := actOnLinks(t, session, "tag", url.Values{"add": {"spring"}}, tagged, bare)
	require.Equal(t, "Changed the tags of 1 link. 1 link needed no change.", toast)
	for _, form := range []url.Values{{"add": {"spring"}}, {"remove": {"absent"}}, nil} {
		require.Equal(t, "2 links needed no change.", actOnLinks(t, session, "tag", form, tagged, bare))
	}

	other := pat.Shorten(support.NumberedPage(1))
	require.JSONEq(t, fmt.Sprintf(`{"done": [%v, %v], "unchanged": [%[1]v], "refused": []}`, tagged.ID, other.ID),
		selectLinks(pat, "tag", harness.Fields{"ids": []any{tagged.ID, other.ID}, "add": []string{"spring"}}).Expect(http.StatusOK).Body)
}

func TestTaggingSaysWhatWasDoneBesideWhatWasRefused(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	bare, full := pat.Shorten(support.SomePage), support.Controlled(pat, harness.Fields{"tags": strings.Split("abcdefghijklmnopqrst", "")})
	form := url.Values{"id": support.LinkIDs(bare, full), "confirmed": {"yes"}, "add": {"spring"}}
	require.Equal(t, "Changed the tags of only 1 link of 2. A link has 20 tags at most. Left as before: /"+full.Code+".",
		actOnLinks(t, session, "tag", form, bare, full))
	require.Equal(t, []string{bare.Code}, support.CodesOf(pat.List("tag=spring").Items))

	again := session.Submit("/app/links/tag", form).Expect(http.StatusUnprocessableEntity).HTML()
	require.Equal(t, "spring", again.Find("#question #add").AttrOr("value", ""))
	require.Contains(t, again.Find("#question").Text(), "20 tags at most")
}

func TestALinkThatIsAlreadyGoneDoesNotStopASelection(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	links := support.ShortenMany(pat, 3)
	gone, first, second := links[0], links[1], links[2]
	pat.Delete(gone.Code).Expect(http.StatusNoContent)

	question := session.Submit("/app/links/delete", url.Values{"id": support.LinkIDs(gone, first)}).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"Delete this link?"}, support.Shown(question, "#question h1"))
	for _, c := range [][2]string{{"tag", "Changed the tags of 1 link"}, {"renew", "Renewed 1 link"}, {"delete", "Deleted 1 link"}} {
		verb, body := c[0], harness.Fields{"ids": []any{gone.ID, second.ID}}
		require.Regexp(t, "^"+c[1]+`.*\. 1 link was already deleted\.$`, actOnLinks(t, session, verb, url.Values{"add": {"x"}}, gone, first))
		if verb == "tag" {
			body["add"] = []string{"x"}
		}
		const want = `{"done": [%v], "refused": [{"id": %v, "kind": "not-found", "reason": "There is no such link."}]}`
		require.JSONEq(t, fmt.Sprintf(want, second.ID, gone.ID), selectLinks(pat, verb, body).Expect(http.StatusOK).Body)
	}
	require.Empty(t, pat.List("").Items)
	selectLinks(pat, "delete", harness.Fields{"ids": []any{gone.ID}}).ExpectProblem(http.StatusNotFound, "not-found")
}

func TestASelectionThatFailsHalfWaySaysHowFarItGot(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	links := support.ShortenMany(pat, 3)
	// With this index, the database fails on the second link that is given a tag.
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		return tx.Exec("CREATE UNIQUE INDEX one_link_each ON link_tags (folded)").Error
	}))

	toast := actOnLinks(t, session, "tag", url.Values{"add": {"x"}}, links...)
	require.Regexp(t, `^Changed the tags of only 1 link of 3\. Something went wrong`, toast)
	var result struct {
		Done    []any
		Refused []struct{ Kind string }
	}
	body := harness.Fields{"ids": []any{links[0].ID, links[1].ID, links[2].ID}, "add": []string{"y"}}
	selectLinks(pat, "tag", body).Expect(http.StatusOK).Decode(&result)
	require.Equal(t, fmt.Sprintf("{[%v] [{unavailable} {unavailable}]}", links[0].ID), fmt.Sprint(result))
	require.Equal(t, []string{"x", "y"}, pat.Link(links[0].Code).Tags)
	require.Contains(t, app.Log.String(), "a selection was cut short")
	selectLinks(pat, "tag", body).Expect(http.StatusInternalServerError)
}
