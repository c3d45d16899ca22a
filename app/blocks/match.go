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

// These are SQL about the link l of the workspace w. Separate probes of the index cost SQLite far
// less than one with a list of anchors, for which it would build a table.
const (
	onDestination  = `FROM blocks b WHERE b.anchor = l.site AND substr(l.match_key, 1, length(b.match_key)) = b.match_key`
	onAlternatesOf = `FROM link_detours d JOIN blocks b ON b.anchor = d.site
		AND substr(d.match_key, 1, length(b.match_key)) = b.match_key WHERE d.link_id = `
	onLink  = `FROM blocks b WHERE b.anchor = 'link:' || l.id`
	onOwner = `FROM blocks b WHERE b.anchor = 'owner:' || w.owner_id`

	// StoppedBy is the id of a block that stops the link, or NULL.
	StoppedBy = `coalesce((SELECT b.id ` + onOwner + ` LIMIT 1), (SELECT b.id ` + onDestination + ` LIMIT 1),
		(SELECT b.id ` + onLink + ` LIMIT 1),
		CASE WHEN l.control IS NOT NULL THEN (SELECT b.id ` + onAlternatesOf + `l.id LIMIT 1) END)`
	// Stopped is true if a block stops the link.
	Stopped = `(` + StoppedBy + ` IS NOT NULL)`
)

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
	if url.Host == "" { // An app's scheme stands in for the host.
		target = Target{Site: url.App + ":", Key: url.App + ":"}
	}
	target.Key += plainPath(url.Path)
	target.Key = target.Key[:min(len(target.Key), maxKeyBytes)]
	return target
}

// AddressOf turns a Target's Key back into a host and a path.
func AddressOf(key string) string {
	if strings.HasPrefix(key[max(0, strings.IndexAny(key, ":/[")):], ":") { // An app's address is kept as it is.
		return key
	}
	end := strings.IndexByte(key+"/", '/')
	if address, isAddress := strings.CutPrefix(key[:end], "["); isAddress {
		if strings.Contains(address, ":") {
			return key
		}
		return strings.TrimSuffix(address, "]") + key[end:]
	}
	labels := strings.Split(strings.TrimSuffix(key[:end], "."), ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".") + key[end:]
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
