package tests

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

func askForAlias(user *harness.User, alias string) *harness.Response {
	return user.Create(harness.Fields{"long_url": somePage, "custom_alias": alias})
}

func TestAliasIsFoundAndTakenInAnyCase(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	other := app.Premium("other@example.com")
	for i, spellings := range [][]string{
		{"Menu", "menu", "MENU"},
		{"Été", "été", "ÉTÉ", "e\u0301te\u0301"},
		{"Меню", "меню", "МЕНЮ"},
		{"οδος", "ΟΔΟΣ", "οδοσ"},
	} {
		require.Equal(t, spellings[0], user.Alias(spellings[0], numberedPage(i)).Code)
		for _, spelling := range spellings {
			app.Visit(url.PathEscape(spelling)).ExpectRedirect(numberedPage(i))
			require.Equal(t, spellings[0], user.Link(spelling).Code)
			askForAlias(user, spelling).ExpectProblem(http.StatusConflict, "alias-taken")
			askForAlias(other, spelling).ExpectProblem(http.StatusConflict, "alias-taken")
		}
	}
	require.Equal(t, 4, user.Me().URLCount)
	require.Zero(t, other.Me().URLCount)
}

func TestGeneratedCodeIsFoundOnlyInItsOwnCase(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t, "--code-length=10") // Long enough to be sure of a letter.
	code := user.Shorten(somePage).Code
	swapped := strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, code)

	app.Visit(swapped).Expect(http.StatusNotFound)
	app.Visit(code).ExpectRedirect(somePage)
	app.Visit(swapped).Expect(http.StatusNotFound)
	requireNoSuchLink(user, swapped)
	askForAlias(user, swapped).ExpectProblem(http.StatusConflict, "alias-taken")
	askForAlias(user, code).ExpectProblem(http.StatusConflict, "alias-taken")
}

func TestAliasHoldsLettersOfAnyScriptAndLittleElse(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	for i, alias := range []string{"지도", "地図", "नक्शा", "خريطة", "٣", "7", "a", "-", "a_b-c", "cafe", "café", "apple", "v10", strings.Repeat("지", 64)} {
		link := user.Alias(alias, numberedPage(i))
		app.Visit(url.PathEscape(alias)).ExpectRedirect(numberedPage(i))
		app.Get(link.ShortURL).ExpectRedirect(numberedPage(i))
	}
	require.Equal(t, "\u00f1", user.Alias("n\u0303", somePage).Code)

	for _, alias := range []string{"🍕", "🍔", "a b", "a/b", "a.b", "..", "a+", "a?b", "a#b", "a%20", "<b>", "a\u200bb", "a\u202eb", "a\x00"} {
		require.Contains(t, askForAlias(user, alias).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "letters", alias)
	}
	require.Contains(t, askForAlias(user, strings.Repeat("a", 65)).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "64")
}

func TestNamesOfRoutesAreReserved(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	names := strings.Fields("app admin auth login static v1 v2 rest healthz readyz report short url-shortener url-extractor")
	for path := range describeAPI(app).Paths {
		require.Contains(t, names, strings.Split(path, "/")[1])
	}
	user.Alias("renamed", somePage)
	for _, name := range names {
		for _, alias := range []string{name, strings.ToUpper(name)} {
			for _, response := range []*harness.Response{askForAlias(user, alias), user.Edit("renamed", harness.Fields{"custom_alias": alias})} {
				require.Contains(t, response.ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "reserved")
			}
		}
	}
	require.Equal(t, []string{"renamed"}, codesOf(user.List("").Items))
}

// With codes of one character the generator is sure to draw every alias, in both cases.
func TestGeneratorSkipsAliasesAndGrowsWhenALengthIsUsedUp(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t, "--code-length=1")
	aliases := strings.Split("abcdeKLMNO012", "")
	for _, alias := range aliases {
		user.Alias(alias, "https://example.org/"+alias)
	}
	user.Delete("a").Expect(http.StatusNoContent)

	const unused = 62 - 2*10 - 3
	lengths := map[int]int{}
	for i, link := range shortenMany(user, unused+5) {
		lengths[len(link.Code)]++
		app.Visit(link.Code).ExpectRedirect(numberedPage(i))
	}
	require.Equal(t, map[int]int{1: unused, 2: 5}, lengths)
	app.Visit("a").Expect(http.StatusGone)
	for _, alias := range aliases[1:] {
		app.Visit(strings.ToLower(alias)).ExpectRedirect("https://example.org/" + alias)
		app.Visit(strings.ToUpper(alias)).ExpectRedirect("https://example.org/" + alias)
	}
}

func TestTheFirstAndTheLastFiveFormerNamesStillWork(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	names := []string{user.Shorten(somePage).Code}
	for i := range 7 {
		app.Visit(names[0]).ExpectRedirect(somePage)
		names = append(names, fmt.Sprintf("name-%d", i))
		renamed := user.Edit(names[i], harness.Fields{"custom_alias": names[i+1]}).Expect(http.StatusOK).Link()
		require.Equal(t, app.URL+"/"+names[i+1], renamed.ShortURL)
	}
	app.Visit(names[1]).Expect(http.StatusGone)
	working, current := append([]string{names[0]}, names[2:]...), names[7]
	for _, name := range working {
		app.Visit(name).ExpectRedirect(somePage)
	}

	user.Edit(current, harness.Fields{"long_url": numberedPage(2)}).Expect(http.StatusOK)
	for _, name := range working {
		app.Visit(name).ExpectRedirect(numberedPage(2))
	}
	user.AwaitClicks(current, 21)
	require.Equal(t, 1, user.Me().URLCount)

	user.Delete(current).Expect(http.StatusNoContent)
	stranger := app.Premium("stranger@example.com")
	for _, name := range names {
		app.Visit(name).Expect(http.StatusGone)
		askForAlias(stranger, name).ExpectProblem(http.StatusConflict, "alias-taken")
	}
}

func TestLinkCanTakeBackItsNameOrChangeItsCase(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	name := user.Alias("first", somePage).Code
	for _, next := range []string{"first", "second", "first", "FIRST"} {
		name = user.Edit(name, harness.Fields{"custom_alias": next}).Expect(http.StatusOK).Link().Code
		require.Equal(t, next, name)
	}
	app.Visit("first").ExpectRedirect(somePage)
	app.Visit("second").ExpectRedirect(somePage)
}

func TestOnlyItsOwnWorkspaceCanUseADeletedName(t *testing.T) {
	t.Parallel()
	app, user := startPremium(t)
	stranger := app.Premium("stranger@example.com")
	old := user.Alias("fair", somePage)
	for range 3 {
		app.Visit("fair").ExpectRedirect(somePage)
	}
	user.AwaitClicks("fair", 3)
	app.Visit("fair").ExpectRedirect(somePage) // This one is still in the journal at the delete.
	user.Delete("fair").Expect(http.StatusNoContent)
	app.Visit("fair").Expect(http.StatusGone)

	askForAlias(stranger, "Fair").ExpectProblem(http.StatusConflict, "alias-taken")
	stranger.Edit(stranger.Shorten(somePage).Code, harness.Fields{"custom_alias": "fair"}).ExpectProblem(http.StatusConflict, "alias-taken")

	require.NotEqual(t, old.ID, user.Alias("fair", "https://example.com/new").ID)
	awaitFolded(app.Client, user)
	require.Zero(t, user.Link("fair").Clicks)
	app.Visit("fair").ExpectRedirect("https://example.com/new")
	user.AwaitClicks("fair", 1)
}
