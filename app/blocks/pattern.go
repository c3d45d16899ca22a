package blocks

import (
	"strings"

	"terse/app/destination"
	"terse/app/fault"
	"terse/models"
)

// ParsePattern reads a host, which takes its subdomains with it, or a URL prefix.
func ParsePattern(typed string) (models.Block, error) {
	url, err := destination.Parse(strings.TrimPrefix(strings.TrimSpace(typed), "*."))
	if err != nil {
		return models.Block{}, fault.New(fault.Invalid,
			"%q is neither a host such as example.com nor a URL prefix such as example.com/files/. %s", typed, err).On("pattern")
	}
	if !strings.ContainsAny(url.Host, ".:") || strings.Contains(url.Host, "*") {
		return models.Block{}, fault.New(fault.Invalid, "%q is not a whole host name. Write one such as example.com.", typed).On("pattern")
	}
	// Dropping the fragment would turn example.com/#/bad into a block on the whole host.
	if before, _, found := strings.Cut(strings.TrimSpace(typed), "#"); found {
		return models.Block{}, fault.New(fault.Invalid, "A block cannot tell pages apart by what follows #. To block all of %s, write that.", before).On("pattern")
	}
	if url.Path == "/" {
		target := hostTarget(url.Host)
		return models.Block{Scope: models.BlockHost, Pattern: url.Host, Anchor: target.Site, MatchKey: target.Key}, nil
	}
	target := TargetOf(url)
	if len(target.Key) == maxKeyBytes {
		return models.Block{}, fault.New(fault.Invalid, "A URL prefix must be shorter than %d bytes. Use the start of it.", maxKeyBytes).On("pattern")
	}
	return models.Block{Scope: models.BlockPrefix, Pattern: url.Host + url.Path, Anchor: target.Site, MatchKey: target.Key}, nil
}
