// Package slugs holds the rules for the names of links: what they may contain, how they are compared, and who may have one.
// It also generates short codes, without collisions and without a key service.
package slugs

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"terse/internal/fault"
)

// MaxLength is the most characters in a name.
const MaxLength = 128

// Reserved names are Terse's own top-level routes, and files that programs ask for. New routes go beneath them, so the list never grows.
var Reserved = []string{
	"app", "admin", "auth", "login", "static", "v1", "v2", "rest", "healthz", "readyz", "report",
	"short", "url-shortener", "url-extractor", "robots.txt", "favicon.ico", "yourls-api.php",
}

// Key gathers every spelling of a name. Partitions, caches, locks and the change feed all use it.
type Key struct {
	DomainID int64
	Folded   string
}

// KeyOf returns the key of a name on a domain.
func KeyOf(domainID int64, name string) Key { return Key{DomainID: domainID, Folded: Fold(name)} }

// Fold removes the differences of case and Unicode composition.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	return norm.NFC.String(cases.Fold().String(norm.NFC.String(name)))
}

// AppendFold is Fold into a buffer, which allocates nothing for a name in ASCII.
func AppendFold(buffer []byte, name string) []byte {
	start := len(buffer)
	for _, letter := range []byte(name) {
		if letter >= utf8.RuneSelf {
			return append(buffer[:start], Fold(name)...)
		}
		if 'A' <= letter && letter <= 'Z' {
			letter += 'a' - 'A'
		}
		buffer = append(buffer, letter)
	}
	return buffer
}

// FirstSegment is what a name has before any slash.
func FirstSegment(name string) string {
	first, _, _ := strings.Cut(name, "/")
	return first
}

// IsReserved reports whether a name, in any case, is one of Terse's routes or lies beneath one.
func IsReserved(name string) bool { return slices.Contains(Reserved, Fold(FirstSegment(name))) }

// MaxBytes bounds a name as it is visited: a decomposed spelling may have up to four times the characters of the composed one.
const MaxBytes = 4 * MaxLength * utf8.UTFMax

// Possible reports whether a link could have this name, which spares the database a lookup for junk.
func Possible(name string) bool {
	if len(name) > MaxBytes || strings.ContainsFunc(name, forbidden) {
		return false
	}
	for segment := range strings.SplitSeq(name, "/") {
		if segment == "" || segment[0] == '.' || segment[len(segment)-1] == '.' {
			return false
		}
	}
	return true
}

// maxSegments is the most that fit in a name.
const maxSegments = (MaxLength + 1) / 2

// Parents lists the names that a path could be forwarded from, the longest first.
func Parents(path string) (names []string) {
	for end := range min(len(path), MaxBytes+1) {
		if path[end] != '/' {
			continue
		}
		if len(names) == maxSegments || !Possible(path[:end]) {
			break
		}
		names = append(names, path[:end])
	}
	slices.Reverse(names)
	return names
}

// Escape spells a name for a URL's path.
func Escape(name string) string { return strings.ReplaceAll(url.PathEscape(name), "%2F", "/") }

func forbidden(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '-' && r != '_' && r != '/' && r != '.'
}

// ParseAlias returns a typed alias in the form in which it is stored.
func ParseAlias(typed string) (string, error) {
	alias := norm.NFC.String(strings.TrimSpace(typed))
	if length := utf8.RuneCountInString(alias); length == 0 || length > MaxLength {
		return "", fault.New(fault.Invalid, "An alias has 1 to %d characters, and this one has %d.", MaxLength, length)
	}
	for _, r := range alias {
		if unicode.IsSpace(r) {
			return "", fault.New(fault.Invalid, "An alias may hold only letters, digits, and - _ . or /. Put - in place of the space.")
		}
		if forbidden(r) {
			return "", fault.New(fault.Invalid, "An alias may hold only letters, digits, and - _ . or /. Remove %q.", string(r))
		}
	}
	if slices.Contains(strings.Split(alias, "/"), "") {
		return "", fault.New(fault.Invalid, "An alias cannot begin or end with /, or have two in a row.")
	}
	if !Possible(alias) {
		return "", fault.New(fault.Invalid, "No part of an alias can begin or end with a dot.")
	}
	if IsReserved(alias) {
		return "", fault.New(fault.Invalid, "The name %q is reserved for this site's own pages. Choose another alias.", FirstSegment(alias))
	}
	return alias, nil
}
