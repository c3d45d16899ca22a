package imports

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// portable leaves out what belongs to one installation, and adds a link's clicks to its earlier ones.
func portable(user *harness.User) []map[string]any {
	links := linkRecords(user)
	for _, link := range links {
		clicks, _ := link["clicks"].(float64)
		imported, _ := link["imported_clicks"].(float64)
		link["clicks"] = clicks + imported
		for _, key := range []string{"id", "short_url", "imported_clicks"} {
			delete(link, key)
		}
	}
	return links
}

// The links use everything that a link can hold.
func TestAnExportImportsAsTheSameLinks(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	support.HoldDomain(t, pat, dns, support.CustomHost)
	now := app.Clock.Now()
	for _, fields := range []harness.Fields{
		{
			"custom_alias": "tea", "domain": support.CustomHost, "title": `Tea, "hot" é`,
			"tags": []string{"a|b", "été"}, "expiration_date": now.Add(support.OneDay),
		},
		{
			"custom_alias": "-1", "title": "=HYPERLINK(\"x\");'+1", "tags": []string{"@team", "'=x"},
			"notes": "+One\n\n-Two\t\"three\";=4", "long_url": support.SomePage + "?a=1;=2,3",
		},
		{"custom_alias": "007", "title": "'quoted", "starts_at": now.Add(support.OneDay), "forward_query": true},
		{"custom_alias": "locked", "password": "open sesame"},
		{"custom_alias": "once", "max_clicks": 1},
		{"custom_alias": "ended", "expiration_date": now.Add(time.Hour), "fallback_url": support.NumberedPage(1)},
		{
			"custom_alias": "routed", "rules": []harness.Fields{
				{"countries": []string{"DE", "AT"}, "languages": []string{"de"}, "url": support.NumberedPage(2) + "?a&b"},
			},
			"split": []harness.Fields{{"url": support.NumberedPage(3), "weight": 30}},
		},
	} {
		if fields["long_url"] == nil {
			fields["long_url"] = support.SomePage
		}
		pat.Create(fields).Expect(http.StatusCreated)
	}
	generated, renamed := pat.Shorten(support.NumberedPage(4)), pat.Shorten(support.NumberedPage(5))
	pat.Edit(renamed.Code, harness.Fields{"custom_alias": "second"}).Expect(http.StatusOK)
	pat.Edit("second", harness.Fields{"custom_alias": "third"}).Expect(http.StatusOK)
	support.ImportFile(t, pat, "url,code,clicks\n"+support.SomePage+",3e,12\n"+support.SomePage+",3E,0\n")
	app.Visit("once").ExpectRedirect(support.SomePage)
	pat.AwaitClicks("once", 1)
	app.Clock.Advance(2 * time.Hour)

	for name, file := range map[string]string{
		"CSV":       pat.Get("/v1/export").Expect(http.StatusOK).Body,
		"JSON":      pat.Get("/v1/export?format=json").Expect(http.StatusOK).Body,
		"dashboard": app.SignIn(pat).Get("/app/export").Expect(http.StatusOK).Body,
	} {
		t.Run(name, func(t *testing.T) {
			other, sam, dns := support.StartWithDNS(t)
			support.HoldDomain(t, sam, dns, support.CustomHost)
			other.Clock.Advance(2 * time.Hour)
			done := support.ImportFile(t, sam, file)
			require.Empty(t, append(done.Skipped, done.Changed...))
			require.Equal(t, portable(pat), portable(sam))

			support.VisitorOf(other, support.CustomHost).Visit("TEA").ExpectRedirect(support.SomePage)
			other.Visit(generated.Code).ExpectRedirect(support.NumberedPage(4))
			for _, name := range []string{renamed.Code, "SECOND", "third"} {
				other.Visit(name).ExpectRedirect(support.NumberedPage(5))
			}
			other.Visit("once").Expect(http.StatusGone)
			other.Visit("ended").ExpectRedirect(support.NumberedPage(1))
			require.Empty(t, other.Visit("locked").Location)
			require.Equal(t, support.SomePage, other.NewSession().Submit("/locked", url.Values{"password": {"open sesame"}}).Location)
		})
	}
}

func TestAnExportIsSafeInASpreadsheet(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	pat.Create(harness.Fields{"long_url": support.SomePage, "custom_alias": "-a", "title": "=1+1", "tags": []string{"@é"}, "notes": "+2"}).
		Expect(http.StatusCreated)
	answer := app.SignIn(pat).Get("/app/export").Expect(http.StatusOK)
	require.Regexp(t, `^attachment; filename=terse-links-[\d-]+\.csv$`, answer.Header.Get("Content-Disposition"))
	text, marked := strings.CutPrefix(answer.Body, "\ufeff")
	require.True(t, marked)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.Subset(t, rows[1], []string{"'-a", "'=1+1", "'@é", "'+2"})
}

func TestAnExportHasEveryPageOfOnlyItsWorkspace(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	sam := app.Premium("sam@example.com")
	support.ImportFile(t, pat, numberedRows(401))
	var links []struct{ Alias string }
	pat.Get("/v1/export?format=json").Expect(http.StatusOK).Decode(&links)
	require.Len(t, links, 401)
	require.Equal(t, "n400", links[400].Alias)
	require.JSONEq(t, "[]", sam.Get("/v1/export?format=json").Expect(http.StatusOK).Body)
	app.SignIn(sam).Get("/app/export?format=pdf").Expect(http.StatusUnprocessableEntity)
}

func TestAViewersExportHasNoHashAndOpensNoLink(t *testing.T) {
	t.Parallel()
	_, crew := support.StartTeam(t)
	crew.Owner.Create(harness.Fields{"long_url": support.SomePage, "custom_alias": "locked", "password": "open sesame"}).
		Expect(http.StatusCreated)
	require.Contains(t, crew.Editor.Get("/v1/export").Body, "$2a$")
	_, sam := support.StartPremium(t)
	for _, format := range []string{"csv", "json"} {
		file := crew.Viewer.Get("/v1/export?format=" + format).Expect(http.StatusOK).Body
		require.NotContains(t, file, "$2a$")
		done := support.ImportFile(t, sam, file)
		require.Zero(t, done.Created)
		require.Contains(t, done.Skipped[0].Reason, "has a password")
	}
}
