package tests

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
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

// R41, with everything else that a link can hold.
func TestAnExportImportsAsTheSameLinks(t *testing.T) {
	t.Parallel()
	app, pat, dns := startWithDNS(t)
	holdDomain(t, pat, dns, customHost)
	now := app.Clock.Now()
	for _, fields := range []harness.Fields{
		{"custom_alias": "tea", "domain": customHost, "title": `Tea, "hot" é`, "tags": []string{"a|b", "été"}, "expiration_date": now.Add(oneDay)},
		{"custom_alias": "-1", "title": "=HYPERLINK(\"x\");'+1", "tags": []string{"@team", "'=x"}, "notes": "+One\n\n-Two\t\"three\";=4", "long_url": somePage + "?a=1;=2,3"},
		{"custom_alias": "007", "title": "'quoted", "starts_at": now.Add(oneDay), "forward_query": true},
		{"custom_alias": "locked", "password": "open sesame"},
		{"custom_alias": "once", "max_clicks": 1},
		{"custom_alias": "ended", "expiration_date": now.Add(time.Hour), "fallback_url": numberedPage(1)},
		{
			"custom_alias": "routed", "rules": []harness.Fields{{"countries": []string{"DE", "AT"}, "languages": []string{"de"}, "url": numberedPage(2) + "?a&b"}},
			"split": []harness.Fields{{"url": numberedPage(3), "weight": 30}},
		},
	} {
		if fields["long_url"] == nil {
			fields["long_url"] = somePage
		}
		pat.Create(fields).Expect(http.StatusCreated)
	}
	generated, renamed := pat.Shorten(numberedPage(4)), pat.Shorten(numberedPage(5))
	pat.Edit(renamed.Code, harness.Fields{"custom_alias": "second"}).Expect(http.StatusOK)
	pat.Edit("second", harness.Fields{"custom_alias": "third"}).Expect(http.StatusOK)
	importFile(t, pat, "url,code,clicks\n"+somePage+",3e,12\n"+somePage+",3E,0\n")
	app.Visit("once").ExpectRedirect(somePage)
	pat.AwaitClicks("once", 1)
	app.Clock.Advance(2 * time.Hour)

	for name, file := range map[string]string{
		"CSV":       pat.Get("/v1/export").Expect(http.StatusOK).Body,
		"JSON":      pat.Get("/v1/export?format=json").Expect(http.StatusOK).Body,
		"dashboard": app.SignIn(pat).Get("/app/export").Expect(http.StatusOK).Body,
	} {
		t.Run(name, func(t *testing.T) {
			other, sam, dns := startWithDNS(t)
			holdDomain(t, sam, dns, customHost)
			other.Clock.Advance(2 * time.Hour)
			done := importFile(t, sam, file)
			require.Empty(t, append(done.Skipped, done.Changed...))
			require.Equal(t, portable(pat), portable(sam))

			visitorOf(other, customHost).Visit("TEA").ExpectRedirect(somePage)
			other.Visit(generated.Code).ExpectRedirect(numberedPage(4))
			for _, name := range []string{renamed.Code, "SECOND", "third"} {
				other.Visit(name).ExpectRedirect(numberedPage(5))
			}
			other.Visit("once").Expect(http.StatusGone)
			other.Visit("ended").ExpectRedirect(numberedPage(1))
			require.Empty(t, other.Visit("locked").Location)
			require.Equal(t, somePage, other.NewSession().Submit("/locked", url.Values{"password": {"open sesame"}}).Location)
		})
	}
}

func TestAnExportIsSafeInASpreadsheet(t *testing.T) {
	t.Parallel()
	app, pat := startPremium(t)
	pat.Create(harness.Fields{"long_url": somePage, "custom_alias": "-a", "title": "=1+1", "tags": []string{"@é"}, "notes": "+2"}).Expect(http.StatusCreated)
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
	app, pat := startPremium(t)
	sam := app.Premium("sam@example.com")
	importFile(t, pat, numberedRows(401))
	var links []struct{ Alias string }
	pat.Get("/v1/export?format=json").Expect(http.StatusOK).Decode(&links)
	require.Len(t, links, 401)
	require.Equal(t, "n400", links[400].Alias)
	require.JSONEq(t, "[]", sam.Get("/v1/export?format=json").Expect(http.StatusOK).Body)
	app.SignIn(sam).Get("/app/export?format=pdf").Expect(http.StatusUnprocessableEntity)
}

func TestAViewersExportHasNoHashAndOpensNoLink(t *testing.T) {
	t.Parallel()
	_, crew := startTeam(t)
	crew.owner.Create(harness.Fields{"long_url": somePage, "custom_alias": "locked", "password": "open sesame"}).Expect(http.StatusCreated)
	require.Contains(t, crew.editor.Get("/v1/export").Body, "$2a$")
	_, sam := startPremium(t)
	for _, format := range []string{"csv", "json"} {
		file := crew.viewer.Get("/v1/export?format=" + format).Expect(http.StatusOK).Body
		require.NotContains(t, file, "$2a$")
		done := importFile(t, sam, file)
		require.Zero(t, done.Created)
		require.Contains(t, done.Skipped[0].Reason, "has a password")
	}
}
