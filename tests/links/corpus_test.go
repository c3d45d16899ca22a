package links

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/stretchr/testify/require"

	"terse/app/destination"
	"terse/tests/harness"
	"terse/tests/repo"
	"terse/tests/support"
)

func TestRealURLsComeBackUnchanged(t *testing.T) {
	t.Parallel()
	addresses := strings.Split(strings.TrimSpace(string(repo.ReadCase(t, "data/real-urls-a.txt"))), "\n")
	app, user := support.StartPremium(t)
	spacesAndNonASCII := regexp.MustCompile(`[^!-~]+`)

	harness.InTurns(len(addresses), func(i int) {
		// Every host in this list is public and ASCII, so only the rest can need escapes.
		location := spacesAndNonASCII.ReplaceAllStringFunc(addresses[i], url.PathEscape)
		app.Visit(user.Shorten(addresses[i]).Code).ExpectRedirect(location)
	})
	require.Equal(t, len(addresses), user.Me().URLCount)
}

func TestVisitorReachesTheHostThatWasChecked(t *testing.T) {
	t.Parallel()
	var entries []json.RawMessage
	require.NoError(t, json.Unmarshal(repo.ReadCase(t, "data/urltestdata.json"), &entries))
	webScheme := regexp.MustCompile(`(?i)^[\x00- ]*https?:`)
	// Most of these hosts are single labels or private addresses, and would otherwise go untested.
	app, user := support.StartPremium(t, "--allow-private-hosts", "--base-url=https://s.example.com")

	accepted, refused := 0, 0
	for _, entry := range entries {
		var standard struct {
			Input, Hostname string
			Base            *string
			Failure         bool
		}
		isComment := entry[0] == '"'
		if !isComment {
			require.NoError(t, json.Unmarshal(entry, &standard))
		}
		if standard.Base != nil || !webScheme.MatchString(standard.Input) {
			continue
		}
		response := user.Create(harness.Fields{"long_url": standard.Input, "title": "Never a repeat"})
		if response.Status != http.StatusCreated {
			response.ExpectProblem(http.StatusUnprocessableEntity, "invalid")
			refused++
			continue
		}
		accepted++
		require.False(t, standard.Failure, "accepted %q, which browsers refuse", standard.Input)

		link := response.Link()
		reached, err := whatwg.ParseRef(link.ShortURL, app.Visit(link.Code).Expect(http.StatusFound).Location)
		require.NoError(t, err, standard.Input)
		require.Equal(t, standard.Hostname, reached.Hostname(), standard.Input)

		checked, err := destination.Parse(standard.Input)
		require.NoError(t, err)
		require.Equal(t, strings.TrimSuffix(standard.Hostname, "."), checked.Host, standard.Input)
	}
	t.Logf("%d accepted, %d refused", accepted, refused)
	require.Greater(t, accepted, 50, "refusing everything would pass the checks above")
}
