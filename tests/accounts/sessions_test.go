package accounts

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/auth"
	"terse/tests/support"
)

func TestLoginSessionsAreListedAndEnded(t *testing.T) {
	t.Parallel()
	app, pat := support.StartFree(t)
	app.SignIn(pat)
	app.Clock.Advance(auth.SessionLifetime)
	here, older, newer := app.SignIn(pat), app.SignIn(pat), app.SignIn(pat)
	stranger := app.SignIn(app.User("stranger@example.com"))

	page := here.Open(support.SettingsPage).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"End", "End", "This browser"}, support.Shown(page, loginRows+" td"), "the expired one is left out")
	require.Equal(t, "Chrome on Windows", support.Shown(page, loginRows+" strong")[0])

	endNewer := page.Find(loginRows+" form").AttrOr("action", "")
	stranger.Submit(endNewer, nil).Expect(http.StatusNotFound)
	require.True(t, support.IsSignedIn(t, newer.Client))
	here.Submit(endNewer, nil).Expect(http.StatusSeeOther)
	require.False(t, support.IsSignedIn(t, newer.Client))
	require.True(t, support.IsSignedIn(t, older.Client))
	here.Submit(endNewer, nil).Expect(http.StatusNotFound)

	page = support.LandOn(here, here.Submit(support.FormOn(t, page, `form[action$="/end-others"]`, nil)))
	require.Equal(t, []string{"This browser"}, support.Shown(page, loginRows+" td"))
	require.False(t, support.IsSignedIn(t, older.Client))
	require.True(t, support.IsSignedIn(t, stranger.Client))
}
