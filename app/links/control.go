package links

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/redirect/routing"
	"terse/internal/dates"
	"terse/internal/fault"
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
}

// Asked reports whether any control is to be set.
func (c Controls) Asked() bool {
	return valueOf(c.StartsAt)+valueOf(c.Password)+valueOf(c.PasswordHash) != "" || valueOf(c.ForwardQuery) ||
		valueOf(c.TrackConversions) || valueOf(c.MaxClicks) != 0 || len(c.alternates()) > 0
}

func (c Controls) alternates() []string {
	return models.Control{Fallback: strings.TrimSpace(valueOf(c.Fallback)), Rules: valueOf(c.Rules), Split: valueOf(c.Split)}.Alternates()
}

func valueOf[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}

// controlEdit is Controls that have been validated.
type controlEdit struct {
	asked  Controls
	values models.Control
}

func (s *Service) parseControls(asked Controls, zone *time.Location) (e controlEdit, err error) {
	e = controlEdit{asked: asked, values: models.Control{
		ForwardQuery: valueOf(asked.ForwardQuery), TrackConversions: valueOf(asked.TrackConversions), MaxClicks: valueOf(asked.MaxClicks),
	}}
	if typed := strings.TrimSpace(valueOf(asked.StartsAt)); typed != "" {
		start, err := dates.ParseStart(typed, zoneOrUTC(zone), s.dateOrder)
		if err != nil {
			return e, fault.Blame(FieldStartsAt, err)
		}
		e.values.StartsAt = start.Unix()
	}
	if typed := strings.TrimSpace(valueOf(asked.Fallback)); typed != "" {
		url, err := destination.Parse(typed)
		if err != nil {
			return e, fault.Blame(FieldFallback, err)
		}
		e.values.Fallback = url.Text
	}
	if e.values.MaxClicks < 0 || e.values.MaxClicks > MaxClickLimit {
		return e, ErrBadClickLimit
	}
	if e.values.Rules, err = routing.ParseRules(valueOf(asked.Rules)); err != nil {
		return e, fault.Blame(FieldRules, err)
	}
	if e.values.Split, err = routing.ParseSplit(valueOf(asked.Split)); err != nil {
		return e, fault.Blame(FieldSplit, err)
	}
	e.values.PasswordHash, err = parsePassword(valueOf(asked.Password), valueOf(asked.PasswordHash))
	return e, err
}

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
	return control
}

func setIf[T any](asked bool, field *T, value T) {
	if asked {
		*field = value
	}
}

func setControl(link *models.Link, control models.Control) {
	if link.Control = nil; !control.Empty() {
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
		{FieldRules, models.Control{Rules: control.Rules}},
		{FieldSplit, models.Control{Split: control.Split}},
	} {
		for _, text := range without(part.control.Alternates(), known) {
			url, err := destination.Parse(text)
			if err == nil {
				err = s.gate.Check(ctx, url)
			}
			if cause, refused := fault.As(err); refused {
				blamed := cause.On(part.field)
				if part.field != FieldFallback {
					blamed.Message = url.Host + ": " + cause.Message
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

func without(urls, known []string) []string {
	return slices.DeleteFunc(urls, func(url string) bool { return slices.Contains(known, url) })
}

func alternateRows(link *models.Link) (rows []models.AlternateDestination, err error) {
	for i, text := range link.Controls().Alternates() {
		url, err := destination.Parse(text)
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
	rows, err := alternateRows(link)
	if err != nil {
		return err
	}
	return tx.Insert(rows)
}
