package tests

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/auth"
)

func TestLoginSessionsAreListedAndEnded(t *testing.T) {
	t.Parallel()
	app, pat := startFree(t)
	app.SignIn(pat)
	app.Clock.Advance(auth.SessionLifetime)
	here, older, newer := app.SignIn(pat), app.SignIn(pat), app.SignIn(pat)
	stranger := app.SignIn(app.User("stranger@example.com"))

	page := here.Open(settingsPage).Expect(http.StatusOK).HTML()
	require.Equal(t, []string{"End", "End", "This browser"}, shown(page, loginRows+" td"), "the expired one is left out")
	require.Equal(t, "Chrome on Windows", shown(page, loginRows+" strong")[0])

	endNewer := page.Find(loginRows+" form").AttrOr("action", "")
	stranger.Submit(endNewer, nil).Expect(http.StatusNotFound)
	require.True(t, isSignedIn(t, newer.Client))
	here.Submit(endNewer, nil).Expect(http.StatusSeeOther)
	require.False(t, isSignedIn(t, newer.Client))
	require.True(t, isSignedIn(t, older.Client))
	here.Submit(endNewer, nil).Expect(http.StatusNotFound)

	page = landOn(here, here.Submit(formOn(t, page, `form[action$="/end-others"]`, nil)))
	require.Equal(t, []string{"This browser"}, shown(page, loginRows+" td"))
	require.False(t, isSignedIn(t, older.Client))
	require.True(t, isSignedIn(t, stranger.Client))
}
