package redirect

import (
	"context"
	"net/url"
	"strings"

	"terse/app/destination"
)

// nameIn reads a visit's path. A plus at its end asks for a preview, unless it follows another in a longer path, as in /wiki/C++.
func nameIn(visit *Visit) (name string, previewing bool) {
	name = TrimName(visit.Path)
	if strings.Contains(name, "/") && (strings.HasSuffix(name, "++") || strings.HasSuffix(strings.ToUpper(visit.RawPath), "%2B")) {
		return name, false
	}
	return strings.CutSuffix(name, "+")
}

// forwardedPath is what follows the first bytes of a visit's path, with the escapes that it was sent with. It keeps the punctuation
// that a name loses, as in /wiki/Go_(game). It is not ok if a server could read a part of it as "..".
func forwardedPath(visit *Visit, skipped int, previewing bool) (escaped string, ok bool) {
	for segment := range strings.FieldsFuncSeq(visit.Path[skipped:], func(r rune) bool { return strings.ContainsRune(`/\;`, r) }) {
		if strings.TrimRight(segment, "+") == ".." {
			return "", false
		}
	}
	// EscapedPath takes RawPath only if that is sound, so neither a backslash nor a # gets through.
	escaped = (&url.URL{Path: visit.Path, RawPath: visit.RawPath}).EscapedPath()
	for range skipped + len("/") {
		if escaped[0] == '%' {
			escaped = escaped[2:]
		}
		escaped = escaped[1:]
	}
	if previewing {
		escaped = strings.TrimSuffix(strings.TrimRight(escaped, strayEnd), "+")
	}
	return "/" + escaped, true
}

// forwardPath adds an escaped path to a live answer's destination. Any page of that site may then be reached, so the blocks are weighed
// again, against the address that the visitor would get.
func (s *Service) forwardPath(ctx context.Context, link *Answer, path, query string) error {
	link.Destination = destination.Beneath(link.Destination, path)
	for _, location := range []*string{&link.Location, &link.WebLocation} {
		if *location == "" {
			continue
		}
		*location = destination.Beneath(*location, path)
		final := *location
		if link.Control.ForwardQuery {
			final = forwardQuery(final, query)
		}
		address, err := destination.ParseStored(final)
		if err != nil { // It has grown too long.
			*link = Answer{}
			return nil //nolint:nilerr // Such a path is not found, like any other that leads nowhere.
		}
		if block, err := s.blocks.Match(ctx, address); err != nil {
			return err
		} else if block != nil {
			*link = Answer{Outcome: Blocked, LinkID: link.LinkID}
			return nil
		}
	}
	return nil
}
