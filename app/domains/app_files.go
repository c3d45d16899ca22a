package domains

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"terse/internal/fault"
)

// Where iOS and Android look for the apps that may open a domain's links.
const (
	AppleAssociationPath = "/.well-known/apple-app-site-association"
	AssetLinksPath       = "/.well-known/assetlinks.json"
)

// MaxFileBytes is small, because every node keeps the files in memory.
const MaxFileBytes = 8 << 10

// File is what the site serves at a path in place of a link, or empty.
func (s *Site) File(path string) string {
	switch path {
	case AppleAssociationPath:
		return s.AppleAssociation
	case AssetLinksPath:
		return s.AssetLinks
	}
	return ""
}

// parseFile accepts JSON that can be read as a Shape, and keeps it as it was typed.
func parseFile[Shape any](typed, wanted string) (string, error) {
	file := strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(typed, "\uFEFF")), "\r\n", "\n")
	switch {
	case file == "" || file == "null":
		return "", nil
	case len(file) > MaxFileBytes:
		return "", fault.New(fault.Invalid, "This file may have 8,192 bytes at most, and it has %d.", len(file))
	case !utf8.ValidString(file):
		return "", fault.New(fault.Invalid, "This file is not UTF-8 text.")
	}
	err := json.Unmarshal([]byte(file), new(Shape))
	if syntax, broken := errors.AsType[*json.SyntaxError](err); broken {
		line := 1 + strings.Count(file[:syntax.Offset], "\n")
		return "", fault.New(fault.Invalid, "This is not JSON. On line %d: %s.", line, syntax)
	} else if err != nil {
		return "", fault.New(fault.Invalid, "This file must be %s.", wanted)
	}
	return file, nil
}

func parseAppleAssociation(typed string) (string, error) {
	return parseFile[map[string]json.RawMessage](typed, `a JSON object, such as {"applinks": {…}}`)
}

func parseAssetLinks(typed string) (string, error) {
	return parseFile[[]map[string]json.RawMessage](typed, `a JSON list of statements, such as [{"relation": […], "target": {…}}]`)
}
