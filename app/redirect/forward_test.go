package redirect

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAVisitorCannotChangeWhatTheOwnerSet(f *testing.F) {
	for _, seed := range []string{"a=1", "ref=x", "%72ef=x&re%66", "#x", "&&", "?ref=1", "é ü", "a=1&ref=2#ref=3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		if _, err := url.ParseRequestURI("/?" + query); err != nil { // The server refuses it first.
			return
		}
		location := forwardQuery("https://example.com/join?ref=partner#top", query)
		require.Regexp(t, `^https://example\.com/join\?ref=partner(&[!"$-~]+)?#top$`, location)
		_, forwarded, _ := strings.Cut(strings.TrimSuffix(location, "#top"), "?")
		values, _ := url.ParseQuery(forwarded) // It keeps the pairs that it can read.
		require.Equal(t, []string{"partner"}, values["ref"])
	})
}
