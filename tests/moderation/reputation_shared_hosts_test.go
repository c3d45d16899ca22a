package moderation

import (
	"crypto/sha256"
	"encoding/binary"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/models"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAFeedDoesNotBlockASharedHostWholesale(t *testing.T) {
	t.Parallel()
	app, pat, _ := startWithFeed(t, "google.com\n0.0.0.0 GitHub.io\nsites.google.com\nhttps://www.dropbox.com/\nweebly.com\n"+
		"thief.github.io\nthief.weebly.com\nhttps://sites.google.com/view/thief\nevil.example\n")
	for _, honest := range []string{
		"google.com", "docs.google.com/document/d/1", "sites.google.com/view/school", "ann.github.io/blog",
		"www.dropbox.com/s/1", "shop.weebly.com",
	} {
		pat.Shorten(honest)
	}
	for _, listed := range []string{"thief.github.io/a", "www.thief.weebly.com", "sites.google.com/view/thief", "a.evil.example"} {
		support.ExpectUnsafe(pat, listed)
	}

	root := app.Admin("root@example.com")
	require.Equal(t, []string{"github.io, google.com, sites.google.com, weebly.com, www.dropbox.com"},
		support.Shown(app.SignIn(root).Open("/admin").HTML(), ".held-back p"))
	require.Regexp(t, `entries in use: 4; shared hosts held back: 5.*"held_back":\["github.io",`, root.Get("/v1/admin/overview").Body)
	require.Contains(t, root.Do(http.MethodPost, "/v1/admin/url-test", harness.Fields{"url": "ann.github.io"}).Body, "lists github.io")
	blockEntries(root, "github.io").Expect(http.StatusOK)
	support.ExpectUnsafe(pat, "bob.github.io")
}

func TestASharedHostThatIsAlreadyStoredBlocksNothing(t *testing.T) {
	t.Parallel()
	app, pat, _ := startWithFeed(t, "evil.example")
	require.NoError(t, app.Server.DB.Write(t.Context(), func(tx *models.Tx) error {
		var entries []models.FeedEntry
		for _, key := range []string{"com.google.", "example.stored."} {
			digest := sha256.Sum256([]byte(key))
			entries = append(entries, models.FeedEntry{Hash: int64(binary.BigEndian.Uint64(digest[:])), FeedID: 1})
		}
		return tx.Insert(entries)
	}))
	support.ExpectUnsafe(pat, "www.stored.example")
	pat.Shorten("docs.google.com/document/d/1")
}
