package links

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"terse/app/blocks"
	"terse/app/dates"
	"terse/app/destination"
	"terse/app/fault"
	"terse/app/slugs"
	"terse/models"
)

// The limits of a link's labels, in characters.
const (
	MaxTitle = 300
	MaxTag   = 50
	MaxTags  = 20
)

func parseDestination(typed string) (destination.URL, error) {
	url, err := destination.Parse(typed)
	return url, fault.Blame(FieldLongURL, err)
}

func setDestination(link *models.Link, url destination.URL, checkedAt time.Time) {
	target := blocks.TargetOf(url)
	link.Destination, link.Site, link.MatchKey, link.CheckedAt = url.Text, target.Site, target.Key, checkedAt
}

func parseAlias(typed string) (string, error) {
	alias, err := slugs.ParseAlias(typed)
	return alias, fault.Blame(FieldAlias, err)
}

// blameAlias leaves slugs.ErrCodeTaken as it is, for the caller to try another code.
func blameAlias(link *models.Link, err error) error {
	if !link.Aliased {
		return err
	}
	return fault.Blame(FieldAlias, err)
}

// parseLine accepts one line of text.
func parseLine(field, label, typed string, most int) (string, error) {
	line := strings.TrimSpace(typed)
	if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
		return "", fault.New(fault.Invalid, "%s must be one line of UTF-8 text, with no control characters.", label).On(field)
	}
	if length := utf8.RuneCountInString(line); length > most {
		return "", fault.New(fault.Invalid, "%s has %d characters at most, and this one has %d.", label, most, length).On(field)
	}
	return line, nil
}

func parseTitle(typed string) (string, error) {
	return parseLine(FieldTitle, "A title", typed, MaxTitle)
}

// parseTags drops empty tags, and repeats in any case.
func parseTags(typed []string) ([]string, error) {
	tags := []string{}
	for _, text := range typed {
		tag, err := parseLine(FieldTags, "A tag", text, MaxTag)
		switch {
		case err != nil:
			return nil, err
		case strings.Contains(tag, ","):
			return nil, fault.New(fault.Invalid, "A tag cannot hold a comma, which separates tags. Split %q.", tag).On(FieldTags)
		case tag == "" || slices.ContainsFunc(tags, func(kept string) bool { return slugs.Fold(kept) == slugs.Fold(tag) }):
			continue
		case len(tags) == MaxTags:
			return nil, fault.New(fault.Invalid, "A link has %d tags at most.", MaxTags).On(FieldTags)
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

func labels(link *models.Link, tags []string) string {
	return slugs.Fold(strings.Join(append([]string{link.Code, link.Title}, tags...), "\n"))
}

func tagRows(link *models.Link, tags []string) []models.LinkTag {
	rows := make([]models.LinkTag, len(tags))
	for i, tag := range tags {
		rows[i] = models.LinkTag{LinkID: link.ID, Folded: slugs.Fold(tag), Name: tag, Position: i, WorkspaceID: link.WorkspaceID}
	}
	return rows
}

// expiryRequest is the end that an owner asks for. Its zero value leaves the end to the tier.
type expiryRequest struct {
	dates.Expiry
	zone *time.Location
}

func (s *Service) parseExpiry(typed string, zone *time.Location) (request expiryRequest, err error) {
	if strings.TrimSpace(typed) == "" {
		return request, nil
	}
	if request.zone = zone; zone == nil {
		request.zone = time.UTC
	}
	if request.Expiry, err = dates.ParseExpiry(typed, request.zone, s.DateOrder); err != nil {
		return request, fault.Blame(FieldExpiry, err)
	}
	if !request.At.After(s.DB.Now()) {
		return request, fault.New(fault.Invalid, "%s is in the past. Choose a later date.", strings.TrimSpace(typed)).On(FieldExpiry)
	}
	return request, nil
}

// within returns the requested end, unless it is beyond the tier's lifetime.
func (r expiryRequest) within(tier models.Tier, now time.Time) (*time.Time, error) {
	if r.At.IsZero() {
		return nil, nil
	}
	end := tier.LifetimeEnd(now)
	if end == nil || !r.At.After(*end) {
		return new(r.At.Truncate(time.Microsecond)), nil
	}
	lastDay := end.In(r.zone)
	// The lifetime's last day may be chosen, although the link ends part of the way through it.
	if r.WholeDay && r.At.In(r.zone).Format(time.DateOnly) == lastDay.Format(time.DateOnly) {
		return &r.At, nil
	}
	latest := lastDay.Format("2 January 2006")
	if !r.WholeDay {
		latest = lastDay.Format("2 January 2006, 15:04 MST")
	}
	return nil, fault.New(fault.Invalid, "The %s tier keeps links for %s at most. Choose %s or earlier, or upgrade.",
		tier.Name, english.Plural(tier.LifetimeDays, "day", ""), latest).On(FieldExpiry)
}
