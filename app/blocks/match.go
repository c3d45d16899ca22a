// Package blocks holds the blocklist. A block is one row, weighed whenever a link is looked up,
// so it stops a million links at once and lifting it frees them.
package blocks

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terse/app/destination"
)

// maxKeyBytes bounds a match key, and so how long a URL prefix can be.
const maxKeyBytes = 512

// Stops is the SQL condition under which the block b stops the link l of the workspace w.
const Stops = `b.anchor IN (l.site, 'link:' || l.id, 'owner:' || w.owner_id)
	AND substr(l.match_key, 1, length(b.match_key)) = b.match_key`

// Stopped is the SQL condition under which some block stops the link l of the workspace w.
const Stopped = `EXISTS (SELECT 1 FROM blocks b WHERE ` + Stops + `)`

// Target is a destination in the form that blocks are compared with.
//
// The host's labels are reversed, so that a host with its subdomains and a URL prefix are both
// plain prefixes of the key: https://www.example.com/a has the key "com.example.www./a".
type Target struct {
	// Site is the key's first two labels, by which an index finds the few blocks worth comparing.
	Site string
	Key  string
}

// TargetOf ignores the scheme and the port, which a blocked site could simply change.
func TargetOf(url destination.URL) Target {
	target := hostTarget(url.Host)
	target.Key += plainPath(url.Path)
	target.Key = target.Key[:min(len(target.Key), maxKeyBytes)]
	return target
}

func hostTarget(host string) Target {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		key := "[" + address.Unmap().String() + "]"
		return Target{Site: key, Key: key}
	}
	labels := strings.Split(host, ".")
	slices.Reverse(labels)
	return Target{
		Site: strings.Join(labels[:min(len(labels), 2)], ".") + ".",
		Key:  strings.Join(labels, ".") + ".",
	}
}

var (
	escape       = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
	repeatedPart = regexp.MustCompile(`//+`)
)

// plainPath removes spellings that servers ignore: needless escapes and doubled slashes.
func plainPath(path string) string {
	if !strings.Contains(path, "%") && !strings.Contains(path, "//") {
		return path
	}
	path = escape.ReplaceAllStringFunc(path, func(escaped string) string {
		if value, _ := strconv.ParseUint(escaped[1:], 16, 8); value > ' ' && value <= '~' {
			return string(rune(value))
		}
		return strings.ToUpper(escaped)
	})
	return repeatedPart.ReplaceAllString(path, "/")
}
