package blocks

import (
	"strings"
	"unicode"

	"terse/app/destination"
	"terse/internal/fault"
	"terse/models"
)

// ParsePattern reads a new entry for the blocklist or the allowlist, whichever door it came through:
// a host, which takes its subdomains with it, or a URL prefix.
func ParsePattern(typed string) (block models.Block, err error) {
	typed = strings.TrimSpace(typed)
	if destination.AddressRange(typed) {
		return block, badPattern("%.80q is a range of addresses. Give each address alone.", typed)
	}
	url, err := parseScope(typed)
	switch block = covering(url); {
	case err != nil:
		return models.Block{}, err
	case strings.ContainsFunc(typed, unicode.IsSpace):
		return models.Block{}, badPattern("%.80q is not one host or URL prefix. Write a space in a path as %%20.", typed)
	case block.Scope == models.BlockHost && url.PublicSuffix():
		return models.Block{}, badPattern("%.80q is a public suffix, which unrelated sites share.", typed)
	case !strings.ContainsAny(url.Host, ".:"):
		return models.Block{}, badPattern("%.80q is not a whole host name. Write one such as example.com.", typed)
	case len(block.MatchKey) == maxKeyBytes:
		return models.Block{}, badPattern("A URL prefix must be shorter than %d bytes. Use the start of it.", maxKeyBytes)
	}
	return block, nil
}

// ParseStored reads the pattern of an entry to find or remove, which may be one that ParsePattern refuses.
func ParseStored(typed string) (models.Block, error) {
	url, err := parseScope(typed)
	if err != nil {
		return models.Block{}, err
	}
	return covering(url), nil
}

func parseScope(typed string) (destination.URL, error) {
	url, err := destination.ParseScope(typed)
	if err != nil {
		return url, badPattern("%.80q is neither a host such as example.com nor a URL prefix such as example.com/files/. %s", typed, err)
	}
	// Dropping the fragment would turn example.com/#/bad into a block on the whole host.
	if before, _, found := strings.Cut(strings.TrimSpace(typed), "#"); found {
		return url, badPattern("An entry cannot tell pages apart by what follows #. To cover all of %.80s, write that.", before)
	}
	return url, nil
}

func covering(url destination.URL) models.Block {
	scope := models.BlockPrefix
	if url.Path == "/" {
		scope, url.Path = models.BlockHost, ""
	}
	target := TargetOf(url)
	return models.Block{Scope: scope, Pattern: url.Host + url.Path, Anchor: target.Site, MatchKey: target.Key}
}

func badPattern(format string, args ...any) error {
	return fault.New(fault.Invalid, format, args...).On("pattern")
}
