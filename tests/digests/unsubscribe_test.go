package digests

import (
	"net/http"
	"path"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestAPostUnsubscribesAndAGetDoesNot(t *testing.T) {
	t.Parallel()
	s := startSite(t, wednesday)
	sam := support.JoinTeam(t, s.App, s.pat, s.User("sam@example.com"), "viewer")
	subscribe("weekly", s.pat, sam)
	s.deliverAt(firstMonday)
	letter := s.onlyDigestTo(s.pat)
	require.Regexp(t, `^<`+s.URL+`/app/unsubscribe/\w{26}>$`, letter.Header.Get("List-Unsubscribe"))
	require.Equal(t, "List-Unsubscribe=One-Click", letter.Header.Get("List-Unsubscribe-Post"))
	address := unsubscribeURL(letter)

	// The same letter serves each time that the digest is turned on again.
	for kind, body := range map[string]string{
		"application/x-www-form-urlencoded": "List-Unsubscribe=One-Click",
		"multipart/form-data; boundary=b":   "--b\r\nContent-Disposition: form-data; name=\"List-Unsubscribe\"\r\n\r\nOne-Click\r\n--b--\r\n",
	} {
		subscribe("weekly", s.pat)
		page := s.Get(address).Expect(http.StatusOK)
		require.Equal(t, []string{"Unsubscribe"}, support.Shown(page.HTML(), "form[method=post] button"))
		require.NotRegexp(t, "pat[@’]", page.Body)
		require.Equal(t, "weekly", digestOf(s.pat).Frequency)
		for range 2 {
			answer := s.WithHeader("Content-Type", kind).Do(http.MethodPost, address, body).Expect(http.StatusOK)
			require.Empty(t, answer.Header.Values("Set-Cookie"))
			require.Equal(t, "off", digestOf(s.pat).Frequency)
		}
	}
	require.Equal(t, []string{"This digest is off"}, support.Shown(s.Get(address).HTML(), "h1"))
	s.deliverAt(secondMonday)
	require.Equal(t, []string{firstWeek}, s.subjectsTo(s.pat))
	require.Equal(t, []string{firstWeek, secondWeek}, s.subjectsTo(sam))

	token := path.Base(unsubscribeURL(s.digestsTo(sam.Email)[0]))
	for _, wrong := range []string{token[:25], token + "A", "%00", "%ff", "%25"} {
		s.Get("/app/unsubscribe/" + wrong).Expect(http.StatusNotFound)
		s.Do(http.MethodPost, "/app/unsubscribe/"+wrong, nil).Expect(http.StatusNotFound)
	}
	s.WithHeader("Authorization", "Bearer "+token).Get("/v1/me").Expect(http.StatusUnauthorized)
	require.Equal(t, "weekly", digestOf(sam).Frequency)
	require.NotContains(t, s.Log.String(), path.Base(address))
	require.NotContains(t, s.Log.String(), token[:25])
}

func TestADigestAndItsLinkSurviveABackup(t *testing.T) {
	t.Parallel()
	s, file := startSite(t, wednesday), filepath.Join(t.TempDir(), "saved.db")
	subscribe("weekly", s.pat)
	s.deliverAt(firstMonday)
	s.MustRun("backup", file)
	elsewhere := harness.Install(t)
	elsewhere.MustRun("restore", file)
	restored := elsewhere.Start(support.MailFlags(s.smtp)...)
	restored.Clock.Freeze(s.Clock.Now())
	pat := s.pat.On(restored.Client)
	require.Equal(t, apiDigest{"weekly", pat.Email, "UTC", "2031-03-17T08:00:00Z"}, digestOf(pat))
	restored.Do(http.MethodPost, support.PathOf(unsubscribeURL(s.onlyDigestTo(pat))), nil).Expect(http.StatusOK)
	require.Equal(t, "off", digestOf(pat).Frequency)
}
