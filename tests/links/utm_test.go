package links

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// awkwardPage would come back changed from anything that parses and rebuilds it.
const awkwardPage = "https://Example.com/%7ea/../b?z=%2f&a=1+2;3&&flag"

func TestUTMParametersAreSetThroughTheAPI(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	fields := harness.Fields{"long_url": awkwardPage + "#top", "utm": harness.Fields{"source": "news", "campaign": "tea & cake"}}
	link := pat.Create(fields).Expect(http.StatusCreated).Link()
	app.Visit(link.Code).ExpectRedirect(awkwardPage + "&utm_source=news&utm_campaign=tea%20%26%20cake#top")
	require.Equal(t, link.Code, support.BulkResults(support.CreateInBulk(pat, fields))[0].Link.Code)

	pat.Edit(link.Code, harness.Fields{"utm": harness.Fields{"source": "print", "medium": "flyer", "campaign": nil}}).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect(awkwardPage + "&utm_source=print&utm_medium=flyer#top")
	pat.Edit(link.Code, harness.Fields{"long_url": support.SomePage, "utm": harness.Fields{"term": "a"}}).Expect(http.StatusOK)
	app.Visit(link.Code).ExpectRedirect(support.SomePage + "?utm_term=a")
	require.Contains(t, pat.Edit(link.Code, harness.Fields{"utm": harness.Fields{"sauce": "a"}}).
		ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "sauce")
}

func TestTheUTMBuilderWorksWithoutScript(t *testing.T) {
	t.Parallel()
	_, pat, session := support.OpenDashboard(t)
	typed := url.Values{
		"long_url": {awkwardPage + "&utm_term=a+b"}, "utm_source": {"news"}, "utm_medium": {"email"}, "custom_alias": {"no way"},
	}
	refused := session.Submit(support.FormOn(t, session.Open("/app/links/new").HTML(), "#new", typed)).
		Expect(http.StatusUnprocessableEntity).HTML()
	session.Submit(support.FormOn(t, refused, "#new", url.Values{"custom_alias": {"sale"}})).Expect(http.StatusSeeOther)
	link := pat.Link("sale")
	require.Equal(t, awkwardPage+"&utm_term=a+b&utm_source=news&utm_medium=email", link.LongURL)

	for _, step := range []struct {
		typed url.Values
		want  string
	}{
		{nil, link.LongURL},
		{url.Values{"utm_source": {"print"}, "utm_medium": {""}}, awkwardPage + "&utm_term=a+b&utm_source=print"},
		{url.Values{"long_url": {support.SomePage + "?utm_source=typed"}}, support.SomePage + "?utm_source=typed&utm_term=a%20b"},
	} {
		session.Submit(support.FormOn(t, session.Open(support.EditPage(link)).HTML(), "#edit", step.typed)).Expect(http.StatusSeeOther)
		require.Equal(t, step.want, pat.Link("sale").LongURL)
	}
	require.Equal(t, "typed", session.Open(support.EditPage(link)).HTML().Find("#utm_source").AttrOr("value", ""))
}
