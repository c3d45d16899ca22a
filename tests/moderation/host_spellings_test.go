package moderation

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/access"
	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

const punycodeHost = "xn--bcher-kva.example.org"

var hostSpellings = []string{
	"bücher.example.org", " BÜCHER.Example.ORG. ", "XN--BCHER-KVA.example.org", "https://bücher。example。org/", "HTTP://" + punycodeHost,
}

func TestEveryDoorRefusesTheSameEntries(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	sam := app.Premium("sam@example.com")
	for _, typed := range []string{
		"co.uk", "*.CO.UK.", "https://co.uk/", "com", "203.0.113.0/24", "bad.example/a b", "bad.example/#/login", "a*.example", "bad..example",
	} {
		require.Error(t, app.Server.Blocks.Add(t.Context(), access.Operator, typed, ""), typed)
		for _, refused := range []*harness.Response{
			blockEntries(root, typed), support.AskForDomain(sam, typed),
			root.Do(http.MethodPost, "/v1/admin/allowlist", harness.Fields{"pattern": typed, "reason": "Ours"}),
		} {
			require.Equal(t, http.StatusUnprocessableEntity, refused.Status, typed)
		}
	}
	for _, command := range []string{"block", "allow"} {
		require.Contains(t, app.Run(command, "add", "co.uk").Stderr, "public suffix")
	}
	require.Zero(t, support.CountRows(t, app, "blocks")+support.CountRows(t, app, "allowances"))
}

func TestEveryListTakesTheSameEntries(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	stored := map[string]string{
		"*.bad.example": "bad.example", "https://*.bad.example/": "bad.example", ".bad.example": "bad.example",
		"2606:4700::1": "[2606:4700::1]", "gov.uk/bad": "gov.uk/bad", "github.io": "github.io",
	}
	for _, typed := range hostSpellings {
		stored[typed] = punycodeHost
	}
	for typed, pattern := range stored {
		require.NoError(t, app.Server.Blocks.Add(t.Context(), access.Operator, typed, ""))
		require.Contains(t, blockEntries(root, typed).Body, `"pattern":"`+pattern+`","links":0,"already_listed":true`)
		require.Contains(t, root.Get("/v1/admin/blocklist?q="+url.QueryEscape(typed)).Body, pattern)
		require.NoError(t, app.Server.Blocks.Remove(t.Context(), access.Operator, typed))

		root.Do(http.MethodPost, "/v1/admin/allowlist", harness.Fields{"pattern": typed, "reason": "Ours"}).Expect(http.StatusOK)
		require.Contains(t, root.Get("/v1/admin/allowlist").Body, `"pattern":"`+pattern+`"`)
		root.Do(http.MethodDelete, "/v1/admin/allowlist?pattern="+url.QueryEscape(typed), nil).Expect(http.StatusNoContent)
	}
}

func TestAnAdminsSearchFindsAHostInAnySpelling(t *testing.T) {
	t.Parallel()
	_, root, pat := support.StartConsole(t)
	unicode, ascii := pat.Shorten("https://bücher.example.org/a"), pat.Shorten("https://www."+punycodeHost+"/b")
	pat.Shorten("https://example.org/")
	for _, typed := range hostSpellings {
		var page harness.Page
		root.Get("/v1/admin/links?q=" + url.QueryEscape(typed)).Expect(http.StatusOK).Decode(&page)
		require.Equal(t, []string{ascii.Code, unicode.Code}, support.CodesOf(page.Items), typed)
	}
}

func TestTersesOwnHostIsKnownInAnySpelling(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t, "--base-url=https://Bücher.example.org")
	pat.Alias("known", support.SomePage)
	for _, typed := range hostSpellings {
		pat.Create(harness.Fields{"long_url": support.SomePage, "title": "Own", "domain": typed}).Expect(http.StatusCreated)
		require.Contains(t, support.AskForDomain(pat, typed).Expect(http.StatusUnprocessableEntity).Body, "own domain")
	}
	for _, host := range []string{punycodeHost, "https://BÜCHER.example.org.", "https://" + punycodeHost + ":443"} {
		pat.Get("/url-extractor?short_url=" + url.QueryEscape(host+"/known")).Expect(http.StatusOK)
	}
}

func TestAnEntryThatIsNowRefusedCanStillBeRemoved(t *testing.T) {
	t.Parallel()
	app, _ := support.StartPremium(t)
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		if err := tx.Create(&models.Allowance{Pattern: "co.uk", Anchor: "uk.co.", MatchKey: "uk.co."}).Error; err != nil {
			return err
		}
		return tx.Create(&models.Block{Scope: models.BlockHost, Pattern: "co.uk", Anchor: "uk.co.", MatchKey: "uk.co.", Source: "admin"}).Error
	}))
	app.MustRun("block", "remove", "CO.UK")
	app.MustRun("allow", "remove", "CO.UK")
	require.Zero(t, support.CountRows(t, app, "blocks")+support.CountRows(t, app, "allowances"))
}
