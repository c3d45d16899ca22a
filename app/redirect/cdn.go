// Package cdn lets Cloudflare answer redirects at the edge, and purges what has changed.
package cdn

import (
	"hash/fnv"
	"net/http"
	"strconv"
	"time"

	"terse/app/changes"
	"terse/app/slugs"
)

// everythingTag is on every redirect, so that purging them all leaves the rest of the zone alone.
const everythingTag = "terse"

// Mark lets the edge keep a redirect for up to lifetime, and never past the time that the link has left.
// Browsers still get Cache-Control: no-store.
func Mark(header http.Header, key slugs.Key, ownerID int64, site changes.SiteHash, lifetime, left time.Duration) {
	seconds := int64(min(lifetime, left) / time.Second)
	if seconds <= 0 {
		return
	}
	header.Set("CDN-Cache-Control", "max-age="+strconv.FormatInt(seconds, 10))
	// Tags reach every spelling of a name and every query string, which a purge by URL would not.
	header.Set("Cache-Tag", everythingTag+","+ownerTag(ownerID)+","+slugTag(key)+","+siteTag(site))
}

func ownerTag(ownerID int64) string { return "terse-owner-" + strconv.FormatInt(ownerID, 10) }

func siteTag(site changes.SiteHash) string {
	return "terse-site-" + strconv.FormatUint(uint64(site), 36)
}

// slugTag is a hash, because a tag must be ASCII.
func slugTag(key slugs.Key) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key.String())) // A hash never fails.
	return "terse-slug-" + strconv.FormatUint(hash.Sum64(), 36)
}
