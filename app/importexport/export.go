package importexport

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"terse/app/access"
	"terse/app/links"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
	"terse/models"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats of an export.
const (
	CSV  Format = "csv"
	JSON Format = "json"
)

// MediaType is the Content-Type of a format.
func (f Format) MediaType() string {
	if f == JSON {
		return "application/json"
	}
	return spreadsheet.MediaType
}

// FileName is what an export is called on a day.
func (f Format) FileName(day time.Time) string {
	return "terse-links-" + day.Format(time.DateOnly) + "." + string(f)
}

// withheld stands for a hash that the reader may not have, so that an import refuses the row.
const withheld = "withheld"

// entry is one field of an exported link.
type entry struct {
	field Field
	value any
}

// entriesOf is the export's layout, which begins with the five columns of a file made by hand.
func entriesOf(link *links.Whole, hashes bool) []entry {
	control, earlier := link.Controls(), map[models.SlugKind][]string{}
	for _, name := range link.Earlier {
		earlier[name.Kind] = append(earlier[name.Kind], name.Text)
	}
	if control.PasswordHash != "" && !hashes {
		control.PasswordHash = withheld
	}
	tiers, chosen := tierEnds(link)
	return []entry{
		{URL, link.Destination}, {Alias, link.Code}, {Title, link.Title}, {Tags, link.Tags}, {Expires, spellTime(link.End())},
		{Domain, link.Host}, {ShortLink, link.ShortURL}, {Status, string(link.Status)}, {Created, spellTime(&link.CreatedAt)},
		{Clicks, link.Clicks + link.ImportedClicks}, {Notes, link.Notes},
		{ExactCase, !link.Aliased}, {EarlierAliases, earlier[models.SlugAlias]}, {EarlierCodes, earlier[models.SlugCode]},
		{Starts, spellTime(control.Start())}, {Fallback, control.Fallback}, {ForwardQuery, control.ForwardQuery},
		{PasswordHash, control.PasswordHash}, {MaxClicks, control.MaxClicks}, {UsedClicks, link.UsedClicks},
		{Rules, control.Rules}, {Split, control.Split}, {TierExpiry, spellTime(tiers)}, {ChosenExpiry, spellTime(chosen)},
		{TrackConversions, control.TrackConversions}, {ForwardPath, control.ForwardPath}, {RedirectStatus, control.Status},
		{WebURL, control.WebURL}, {PreviewTitle, control.Preview.Title}, {PreviewDescription, control.Preview.Description},
		{PreviewImage, link.ImageURL}, {Archived, link.Archived}, {FormerAddresses, link.Elsewhere},
	}
}

// tierEnds returns the end that the tier imposed, if it did, and any later one that the owner chose.
func tierEnds(link *links.Whole) (tiers, chosen *time.Time) {
	if link.ExpiresAt == nil || (link.RequestedExpiry != nil && !link.ExpiresAt.Before(*link.RequestedExpiry)) {
		return nil, nil
	}
	if chosen = link.RequestedEnd(); chosen != nil && chosen.Before(*link.ExpiresAt) {
		chosen = nil // It is the end in force.
	}
	return link.ExpiresAt, chosen
}

func spellTime(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.RFC3339Nano)
}

// unset is false for no clicks, which is a figure like any other.
func (e entry) unset() bool { return e.field != Clicks && reflect.ValueOf(e.value).IsZero() }

func (e entry) cell() string {
	if e.unset() {
		return ""
	}
	switch value := e.value.(type) {
	case string:
		return value
	case []string:
		return strings.Join(value, ",")
	case bool:
		return "yes"
	default:
		return encode(value)
	}
}

// seesPasswords is true only of those who could remove one.
func seesPasswords(actor access.Actor) bool {
	return actor.Can(access.EditLinks) && !actor.ReadOnly
}

// Export streams the workspace's links that match a query.
func (s *Service) Export(ctx context.Context, actor access.Actor, format Format, query links.Query, to io.Writer) error {
	each := func(write func([]entry) error) error {
		return s.links.Walk(ctx, actor.WorkspaceID, query, func(page []*links.Whole) error {
			for _, link := range page {
				if err := write(entriesOf(link, seesPasswords(actor))); err != nil {
					return err
				}
			}
			return nil
		})
	}
	switch format {
	case CSV:
		return writeCSV(to, each)
	case JSON:
		return writeJSON(to, each)
	default:
		return fault.New(fault.Invalid, "The format must be csv or json.").On("format")
	}
}

func writeCSV(to io.Writer, each func(func([]entry) error) error) error {
	out := spreadsheet.NewWriter(to)
	row := func(entries []entry, cell func(entry) string) error {
		cells := make([]string, len(entries))
		for i, e := range entries {
			cells[i] = cell(e)
		}
		return out.Write(cells...)
	}
	if err := row(entriesOf(&links.Whole{Link: &links.Link{}}, false), func(e entry) string { return string(e.field) }); err != nil {
		return err
	}
	if err := each(func(entries []entry) error { return row(entries, entry.cell) }); err != nil {
		return err
	}
	return out.Flush()
}

func writeJSON(to io.Writer, each func(func([]entry) error) error) error {
	// The buffer keeps its first error, and every later write and the flush return it.
	out, separator := bufio.NewWriter(to), ""
	_, _ = out.WriteString("[")
	err := each(func(entries []entry) error {
		var members []string
		for _, e := range entries {
			if !e.unset() {
				members = append(members, fmt.Sprintf("%q: %s", e.field, encode(e.value)))
			}
		}
		_, err := fmt.Fprintf(out, "%s\n{%s}", separator, strings.Join(members, ", "))
		separator = ","
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString("\n]\n")
	return out.Flush()
}
