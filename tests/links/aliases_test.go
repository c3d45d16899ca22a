package links

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAliasIsFoundAndTakenInAnyCase(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	other := app.Premium("other@example.com")
	for i, spellings := range [][]string{
		{"Menu", "menu", "MENU"},
		{"Été", "été", "ÉTÉ", "e\u0301te\u0301"},
		{"Меню", "меню", "МЕНЮ"},
		{"οδος", "ΟΔΟΣ", "οδοσ"},
	} {
		require.Equal(t, spellings[0], user.Alias(spellings[0], support.NumberedPage(i)).Code)
		for _, spelling := range spellings {
			app.Visit(url.PathEscape(spelling)).ExpectRedirect(support.NumberedPage(i))
			require.Equal(t, spellings[0], user.Link(spelling).Code)
			support.AskForAlias(user, spelling).ExpectProblem(http.StatusConflict, "alias-taken")
			support.AskForAlias(other, spelling).ExpectProblem(http.StatusConflict, "alias-taken")
		}
	}
	require.Equal(t, 4, user.Me().URLCount)
	require.Zero(t, other.Me().URLCount)
}

func TestGeneratedCodeIsFoundOnlyInItsOwnCase(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--code-length=10") // Long enough to be sure of a letter.
	code := user.Shorten(support.SomePage).Code
	swapped := strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, code)

	app.Visit(swapped).Expect(http.StatusNotFound)
	app.Visit(code).ExpectRedirect(support.SomePage)
	app.Visit(swapped).Expect(http.StatusNotFound)
	support.RequireNoSuchLink(user, swapped)
	support.AskForAlias(user, swapped).ExpectProblem(http.StatusConflict, "alias-taken")
	support.AskForAlias(user, code).ExpectProblem(http.StatusConflict, "alias-taken")
}

func TestAliasHoldsLettersOfAnyScriptAndLittleElse(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	for i, alias := range []string{
		"지도", "地図", "नक्शा", "خريطة", "٣", "7", "a", "-", "a_b-c", "cafe", "café", "apple", "v10", strings.Repeat("지", 128),
	} {
		link := user.Alias(alias, support.NumberedPage(i))
		app.Visit(url.PathEscape(alias)).ExpectRedirect(support.NumberedPage(i))
		app.Get(link.ShortURL).ExpectRedirect(support.NumberedPage(i))
	}
	require.Equal(t, "\u00f1", user.Alias("n\u0303", support.SomePage).Code)

	for _, alias := range []string{"🍕", "🍔", "a b", "a+", "a?b", "a#b", "a%20", "<b>", "a\u200bb", "a\u202eb", "a\x00"} {
		require.Contains(t, support.AskForAlias(user, alias).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "letters", alias)
	}
	require.Contains(t, support.AskForAlias(user, strings.Repeat("a", 129)).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "128")
}

func TestNamesOfRoutesAreReserved(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	names := strings.Fields("app admin auth login static v1 v2 rest healthz readyz report short url-shortener url-extractor")
	for path := range support.DescribeAPI(app).Paths {
		require.Contains(t, names, strings.Split(path, "/")[1])
	}
	user.Alias("renamed", support.SomePage)
	for _, name := range names {
		for _, alias := range []string{name, strings.ToUpper(name)} {
			for _, response := range []*harness.Response{
				support.AskForAlias(user, alias), user.Edit("renamed", harness.Fields{"custom_alias": alias}),
			} {
				require.Contains(t, response.ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "reserved")
			}
		}
	}
	require.Equal(t, []string{"renamed"}, support.CodesOf(user.List("").Items))
}

// With codes of one character the generator is sure to draw every alias, in both cases.
func TestGeneratorSkipsAliasesAndGrowsWhenALengthIsUsedUp(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--code-length=1")
	aliases := strings.Split("abcdeKLMNO012", "")
	for _, alias := range aliases {
		user.Alias(alias, "https://example.org/"+alias)
	}
	user.Delete("a").Expect(http.StatusNoContent)

	const unused = 62 - 2*10 - 3
	lengths := map[int]int{}
	for i, link := range support.ShortenMany(user, unused+5) {
		lengths[len(link.Code)]++
		app.Visit(link.Code).ExpectRedirect(support.NumberedPage(i))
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
	app, user := support.StartPremium(t)
	names := []string{user.Shorten(support.SomePage).Code}
	for i := range 7 {
		app.Visit(names[0]).ExpectRedirect(support.SomePage)
		names = append(names, fmt.Sprintf("name-%d", i))
		renamed := user.Edit(names[i], harness.Fields{"custom_alias": names[i+1]}).Expect(http.StatusOK).Link()
		require.Equal(t, app.URL+"/"+names[i+1], renamed.ShortURL)
	}
	app.Visit(names[1]).Expect(http.StatusGone)
	working, current := append([]string{names[0]}, names[2:]...), names[7]
	for _, name := range working {
		app.Visit(name).ExpectRedirect(support.SomePage)
	}

	user.Edit(current, harness.Fields{"long_url": support.NumberedPage(2)}).Expect(http.StatusOK)
	for _, name := range working {
		app.Visit(name).ExpectRedirect(support.NumberedPage(2))
	}
	user.AwaitClicks(current, 21)
	require.Equal(t, 1, user.Me().URLCount)

	user.Delete(current).Expect(http.StatusNoContent)
	stranger := app.Premium("stranger@example.com")
	for _, name := range names {
		app.Visit(name).Expect(http.StatusGone)
		support.AskForAlias(stranger, name).ExpectProblem(http.StatusConflict, "alias-taken")
	}
}

func TestLinkCanTakeBackItsNameOrChangeItsCase(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	name := user.Alias("first", support.SomePage).Code
	for _, next := range []string{"first", "second", "first", "FIRST"} {
		name = user.Edit(name, harness.Fields{"custom_alias": next}).Expect(http.StatusOK).Link().Code
		require.Equal(t, next, name)
	}
	app.Visit("first").ExpectRedirect(support.SomePage)
	app.Visit("second").ExpectRedirect(support.SomePage)
}

func TestOnlyItsOwnWorkspaceCanUseADeletedName(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	stranger := app.Premium("stranger@example.com")
	old := user.Alias("fair", support.SomePage)
	for range 3 {
		app.Visit("fair").ExpectRedirect(support.SomePage)
	}
	user.AwaitClicks("fair", 3)
	app.Visit("fair").ExpectRedirect(support.SomePage) // This one is still in the journal at the delete.
	user.Delete("fair").Expect(http.StatusNoContent)
	app.Visit("fair").Expect(http.StatusGone)

	support.AskForAlias(stranger, "Fair").ExpectProblem(http.StatusConflict, "alias-taken")
	stranger.Edit(stranger.Shorten(support.SomePage).Code, harness.Fields{"custom_alias": "fair"}).
		ExpectProblem(http.StatusConflict, "alias-taken")

	require.NotEqual(t, old.ID, user.Alias("fair", "https://example.com/new").ID)
	support.AwaitFolded(app.Client, user)
	require.Zero(t, user.Link("fair").Clicks)
	app.Visit("fair").ExpectRedirect("https://example.com/new")
	user.AwaitClicks("fair", 1)
}
