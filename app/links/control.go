package links

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/redirect/routing"
	"terse/internal/dates"
	"terse/internal/fault"
	"terse/internal/nullable"
	"terse/models"
)

// MaxClickLimit is the highest click limit.
const MaxClickLimit = 1_000_000_000

// Controls is a link's models.Control as someone asks for it. A nil field keeps its value, and an empty one clears it.
type Controls struct {
	StartsAt         *string
	Fallback         *string
	ForwardQuery     *bool
	TrackConversions *bool
	Password         *string
	// PasswordHash is a password as an export carries it.
	PasswordHash *string
	MaxClicks    *int64
	Rules        *[]models.Rule
	Split        *[]models.Share
	ForwardPath  *bool
	Status       *int
	WebURL       *string
	// PreviewImage is a token from AddImage.
	PreviewTitle, PreviewDescription, PreviewImage *string
}

// Asked reports whether any control is to be set.
func (c Controls) Asked() bool {
	return nullable.Value(c.StartsAt)+nullable.Value(c.Password)+nullable.Value(c.PasswordHash) != "" || nullable.Value(c.ForwardQuery) ||
		nullable.Value(c.TrackConversions) || nullable.Value(c.MaxClicks) != 0 || len(c.alternates()) > 0 || nullable.Value(c.ForwardPath) ||
		c.status() != 0 || nullable.Value(c.PreviewTitle)+nullable.Value(c.PreviewDescription)+nullable.Value(c.PreviewImage) != ""
}

// status is 0 for the usual one, so that asking for that leaves a link plain.
func (c Controls) status() int {
	if status := nullable.Value(c.Status); status != http.StatusFound {
		return status
	}
	return 0
}

func (c Controls) alternates() []string {
	return models.Control{
		Fallback: strings.TrimSpace(nullable.Value(c.Fallback)), WebURL: strings.TrimSpace(nullable.Value(c.WebURL)),
		Rules: nullable.Value(c.Rules), Split: nullable.Value(c.Split),
	}.Alternates()
}

// controlEdit is Controls that have been validated.
type controlEdit struct {
	asked  Controls
	values models.Control
}

func (s *Service) parseControls(asked Controls, zone *time.Location) (e controlEdit, err error) {
	e = controlEdit{asked: asked, values: models.Control{
		ForwardQuery: nullable.Value(asked.ForwardQuery), TrackConversions: nullable.Value(asked.TrackConversions),
		MaxClicks:   nullable.Value(asked.MaxClicks),
		ForwardPath: nullable.Value(asked.ForwardPath), Status: asked.status(),
	}}
	if !slices.Contains(RedirectStatuses, e.values.RedirectStatus()) {
		return e, ErrBadStatus
	}
	if e.values.Preview, err = parsePreview(asked); err != nil {
		return e, err
	}
	if typed := strings.TrimSpace(nullable.Value(asked.WebURL)); typed != "" {
		url, err := destination.Parse(typed)
		if err != nil {
			return e, fault.Blame(FieldWebURL, err)
		}
		e.values.WebURL = url.Text
	}
	if typed := strings.TrimSpace(nullable.Value(asked.StartsAt)); typed != "" {
		start, err := dates.ParseStart(typed, zoneOrUTC(zone), s.dateOrder)
		if err != nil {
			return e, fault.Blame(FieldStartsAt, err)
		}
		e.values.StartsAt = start.Unix()
	}
	if typed := strings.TrimSpace(nullable.Value(asked.Fallback)); typed != "" {
		url, err := s.schemes.Parse(typed)
		if err != nil {
			return e, fault.Blame(FieldFallback, err)
		}
		e.values.Fallback = url.Text
	}
	if e.values.MaxClicks < 0 || e.values.MaxClicks > MaxClickLimit {
		return e, ErrBadClickLimit
	}
	if e.values.Rules, err = routing.ParseRules(nullable.Value(asked.Rules), s.schemes); err != nil {
		return e, fault.Blame(FieldRules, err)
	}
	if e.values.Split, err = routing.ParseSplit(nullable.Value(asked.Split), s.schemes); err != nil {
		return e, fault.Blame(FieldSplit, err)
	}
	e.values.PasswordHash, err = parsePassword(nullable.Value(asked.Password), nullable.Value(asked.PasswordHash))
	return e, err
}

// RedirectStatuses are those that a link can answer with.
var RedirectStatuses = []int{http.StatusFound, http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect}

// ErrBadStatus refuses any other.
var ErrBadStatus = fault.New(fault.Invalid, "A redirect’s status is 301, 302, 307 or 308.").On(FieldStatus)

// ErrBadClickLimit refuses a click limit that is no number, or out of range.
var ErrBadClickLimit = fault.New(fault.Invalid, "A click limit is a whole number from 1 to %s.",
	humanize.Comma(MaxClickLimit)).On(FieldMaxClicks)

// over returns a link's control with the edit made.
func (e *controlEdit) over(control models.Control) models.Control {
	setIf(e.asked.StartsAt != nil, &control.StartsAt, e.values.StartsAt)
	setIf(e.asked.Fallback != nil, &control.Fallback, e.values.Fallback)
	setIf(e.asked.ForwardQuery != nil, &control.ForwardQuery, e.values.ForwardQuery)
	setIf(e.asked.TrackConversions != nil, &control.TrackConversions, e.values.TrackConversions)
	setIf(e.asked.Password != nil || e.asked.PasswordHash != nil, &control.PasswordHash, e.values.PasswordHash)
	setIf(e.asked.MaxClicks != nil, &control.MaxClicks, e.values.MaxClicks)
	setIf(e.asked.Rules != nil, &control.Rules, e.values.Rules)
	setIf(e.asked.Split != nil, &control.Split, e.values.Split)
	setIf(e.asked.ForwardPath != nil, &control.ForwardPath, e.values.ForwardPath)
	setIf(e.asked.Status != nil, &control.Status, e.values.Status)
	setIf(e.asked.WebURL != nil, &control.WebURL, e.values.WebURL)
	setIf(e.asked.PreviewTitle != nil, &control.Preview.Title, e.values.Preview.Title)
	setIf(e.asked.PreviewDescription != nil, &control.Preview.Description, e.values.Preview.Description)
	setIf(e.asked.PreviewImage != nil, &control.Preview.Image, e.values.Preview.Image)
	return control
}

func setIf[T any](asked bool, field *T, value T) {
	if asked {
		*field = value
	}
}

func setControl(link *models.Link, control models.Control) {
	if link.Control, link.PreviewImage = nil, control.Preview.Image; !control.Empty() {
		link.Control = new(control)
	}
}

// checkAlternates passes each of the control's addresses that is not already known through the gate.
func (s *Service) checkAlternates(ctx context.Context, control models.Control, known []string) error {
	for _, part := range []struct {
		field   string
		control models.Control
	}{
		{FieldFallback, models.Control{Fallback: control.Fallback}},
		{FieldWebURL, models.Control{WebURL: control.WebURL}},
		{FieldRules, models.Control{Rules: control.Rules}},
		{FieldSplit, models.Control{Split: control.Split}},
	} {
		for _, text := range without(part.control.Alternates(), known) {
			url, err := destination.ParseStored(text)
			if err == nil {
				err = s.gate.Check(ctx, url)
			}
			if cause, refused := fault.As(err); refused {
				blamed := cause.On(part.field)
				if part.field == FieldRules || part.field == FieldSplit {
					blamed.Message, blamed.Part = cmp.Or(url.Host, url.App)+": "+cause.Message, rowOf(part.control, text)
				}
				return blamed
			} else if err != nil {
				return err
			}
			known = append(known, text)
		}
	}
	return nil
}

// rowOf is a form's name for the input of the first rule or share that has an address.
func rowOf(control models.Control, url string) string {
	if i := slices.IndexFunc(control.Rules, func(rule models.Rule) bool { return rule.URL == url }); i >= 0 {
		return fmt.Sprint("rule_url", i)
	}
	return fmt.Sprint("share_url", slices.IndexFunc(control.Split, func(share models.Share) bool { return share.URL == url }))
}

func without(urls, known []string) []string {
	return slices.DeleteFunc(urls, func(url string) bool { return slices.Contains(known, url) })
}

func alternateRows(link *models.Link) (rows []models.AlternateDestination, err error) {
	for i, text := range link.Controls().Alternates() {
		url, err := destination.ParseStored(text)
		if err != nil {
			return nil, err
		}
		target := blocks.TargetOf(url)
		rows = append(rows, models.AlternateDestination{LinkID: link.ID, Position: i, Site: target.Site, MatchKey: target.Key})
	}
	return rows, nil
}

// saveControl keeps the rows that follow from a link's control in step with an edit.
func saveControl(tx *models.Tx, before, link *models.Link) error {
	if before.PreviewImage != link.PreviewImage {
		if err := useImage(tx, link); err != nil {
			return err
		}
	}
	if before.Controls().MaxClicks > 0 && link.Controls().MaxClicks == 0 {
		if err := tx.Exec("UPDATE links SET used_clicks = 0 WHERE id = ?", link.ID).Error; err != nil {
			return err
		}
	}
	if slices.Equal(before.Controls().Alternates(), link.Controls().Alternates()) {
		return nil
	}
	// An admin who overruled a source has not seen the new addresses.
	if len(without(link.Controls().Alternates(), before.Destinations())) > 0 {
		if err := tx.Where("link_id = ?", link.ID).Delete(&models.Pardon{}).Error; err != nil {
			return err
		}
	}
	if err := tx.Where("link_id = ?", link.ID).Delete(&models.AlternateDestination{}).Error; err != nil {
		return err
	}
	unused := tx.Where("link_id = ? AND alternate <> 0 AND destination NOT IN ?", link.ID, append(link.Controls().Alternates(), ""))
	if err := unused.Delete(&models.WatchedPage{}).Error; err != nil {
		return err
	}
	rows, err := alternateRows(link)
	if err != nil {
		return err
	}
	return tx.Insert(rows)
}
