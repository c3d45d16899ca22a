package dashboard

import (
	"strconv"
	"strings"
	"time"

	"terse/app/links"
	"terse/models"
	"terse/views"
)

const datetimeLocal = "2006-01-02T15:04"

func savedControls(control models.Control, zone *time.Location) views.ControlForm {
	form := views.ControlForm{Fallback: control.Fallback, ForwardQuery: control.ForwardQuery}
	if start := control.Start(); start != nil {
		form.StartsAt = start.In(zone).Format(datetimeLocal)
		form.ShownStart = form.StartsAt
	}
	if control.MaxClicks > 0 {
		form.MaxClicks = strconv.FormatInt(control.MaxClicks, 10)
	}
	return form
}

func controlsOf(form views.ControlForm) (links.Controls, error) {
	controls := links.Controls{Fallback: &form.Fallback, ForwardQuery: &form.ForwardQuery, MaxClicks: new(int64(0))}
	// Sending an untouched start would round it to the minute.
	if form.StartsAt != form.ShownStart {
		controls.StartsAt = &form.StartsAt
	}
	if form.Password != "" || form.RemovePassword {
		controls.Password = &form.Password
	}
	if typed := strings.TrimSpace(form.MaxClicks); typed != "" {
		limit, err := strconv.ParseInt(typed, 10, 64)
		if err != nil || limit == 0 {
			return controls, links.ErrBadClickLimit
		}
		controls.MaxClicks = &limit
	}
	return controls, nil
}
