package redirect

import (
	"hash/fnv"
	"strconv"
	"time"

	"terse/app/invalidation"
	"terse/app/slugs"
)

// everythingTag is on every redirect, so that purging them all leaves the rest of the zone alone.
const everythingTag = "terse"

// CDNCaching holds the values of CDN-Cache-Control and Cache-Tag, or nothing. Browsers still get Cache-Control: no-store.
type CDNCaching struct{ Control, Tags string }

// cdnCaching lets the edge keep a redirect for up to lifetime, and never past the time that the link has left.
func cdnCaching(key slugs.Key, link *Answer, lifetime time.Duration) CDNCaching {
	seconds := int64(min(lifetime, link.SharedFor) / time.Second)
	if seconds <= 0 {
		return CDNCaching{}
	}
	// Tags reach every spelling of a name and every query string, which a purge by URL would not.
	tags := everythingTag + "," + ownerTag(link.OwnerID) + "," + slugTag(key) + "," + siteTag(link.Site)
	return CDNCaching{Control: "max-age=" + strconv.FormatInt(seconds, 10), Tags: tags}
}

func ownerTag(ownerID int64) string { return "terse-owner-" + strconv.FormatInt(ownerID, 10) }

func siteTag(site invalidation.SiteHash) string {
	return "terse-site-" + strconv.FormatUint(uint64(site), 36)
}

// slugTag is a hash, because a tag must be ASCII.
func slugTag(key slugs.Key) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key.String())) // A hash never fails.
	return "terse-slug-" + strconv.FormatUint(hash.Sum64(), 36)
}
