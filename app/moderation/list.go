package moderation

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terse/app/blocks"
	"terse/app/reputation/feeds"
	"terse/internal/fault"
	"terse/models"
)

// A list is added in one transaction, so it is kept short. Longer ones are feeds.
const (
	MaxListEntries = 2000
	MaxListBytes   = 1 << 20
)

var (
	lineBreak = regexp.MustCompile(`\r\n?|\n`)
	// hostsPreamble is what every hosts file maps, besides private addresses.
	hostsPreamble = regexp.MustCompile(`^(localhost(\.localdomain)?|local|broadcasthost|ip6-[a-z]+|0\.0\.0\.0)$`)
)

// SkippedLine is a line of a list that blocks nothing.
type SkippedLine struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// ListText decodes an uploaded list.
func ListText(file []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(file))
	if err != nil || strings.ContainsRune(text, 0) {
		return "", fault.New(fault.Invalid,
			"This is not a text file. Save the list as plain text in UTF-8, with one entry on each line.").On("list")
	}
	return text, nil
}

// readList reads a hosts file, or a host or URL prefix on each line.
func readList(text string) (found []models.Block, skipped []SkippedLine, err error) {
	seen := map[string]bool{}
	for i, line := range lineBreak.Split(text, -1) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "!") || strings.HasPrefix(line, ";") {
			continue
		}
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		for _, entry := range feeds.EntriesOf(strings.TrimSpace(line)) {
			if entry = strings.Trim(entry, "\",;|^\x1a"); entry == "" || hostsPreamble.MatchString(entry) {
				continue
			}
			if block, err := blocks.ParsePattern(entry); err != nil {
				skipped = append(skipped, SkippedLine{Line: i + 1, Reason: err.Error()})
			} else if !seen[block.MatchKey] {
				seen[block.MatchKey], found = true, append(found, block)
			}
		}
		if len(found)+len(skipped) > MaxListEntries {
			return nil, nil, fault.New(fault.Invalid,
				"A list has at most %d entries. Split this one, or subscribe to it with TERSE_BLOCKLIST_FEEDS.", MaxListEntries).On("list")
		}
	}
	return found, skipped, refuseEmpty(found, skipped)
}

func refuseEmpty(found []models.Block, skipped []SkippedLine) error {
	switch {
	case len(found) > 0:
		return nil
	case len(skipped) > 0:
		return fault.New(fault.Invalid, "Nothing here can be blocked. Line %d: %s", skipped[0].Line, skipped[0].Reason).On("list")
	default:
		return fault.New(fault.Invalid, "Give at least one host or URL prefix.").On("list")
	}
}
