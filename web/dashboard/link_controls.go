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
	}
	if control.MaxClicks > 0 {
		form.MaxClicks = strconv.FormatInt(control.MaxClicks, 10)
	}
	form.ShownStart, form.ShownFallback, form.ShownMaxClicks = form.StartsAt, form.Fallback, form.MaxClicks
	return form
}

// controlsOf leaves out what was not touched: it would round a start to the minute, and let a
// page that was opened earlier lift a limit that was set since.
func controlsOf(form views.ControlForm) (links.Controls, error) {
	controls := links.Controls{ForwardQuery: &form.ForwardQuery}
	if form.StartsAt != form.ShownStart {
		controls.StartsAt = &form.StartsAt
	}
	if form.Fallback != form.ShownFallback {
		controls.Fallback = &form.Fallback
	}
	if form.RemovePassword {
		controls.Password = new("")
	} else if form.Password != "" {
		controls.Password = &form.Password
	}
	if typed := strings.TrimSpace(form.MaxClicks); typed != form.ShownMaxClicks {
		limit, err := strconv.ParseInt(typed, 10, 64)
		if typed != "" && (err != nil || limit == 0) {
			return controls, links.ErrBadClickLimit
		}
		controls.MaxClicks = &limit
	}
	return controls, nil
}
