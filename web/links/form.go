package links

import (
	"cmp"
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/destination/utm"
	"terse/app/links"
	"terse/internal/dates"
	"terse/internal/forms"
	linkviews "terse/views/links"
	"terse/web/layout"
)

const datetimeLocal = "2006-01-02T15:04"

// formZone is the zone that the form's times were drawn in, and which it names. The viewer's may have changed since.
func formZone(c echo.Context) *time.Location {
	if name := c.FormValue(linkviews.ZoneField); name != "" {
		if zone, err := dates.Zone(name); err == nil {
			return zone
		}
	}
	return layout.Zone(c)
}

func linkField(name, saved string) forms.Field {
	return forms.Field{Name: name, Label: fieldLabels[name], Saved: saved, Secret: name == links.FieldPassword}
}

func linkFields(link *links.Link, zone *time.Location) []forms.Field {
	control, campaign := link.Controls(), utm.Read(link.Destination)
	var start, end, limit string
	if at := control.Start(); at != nil {
		start = at.In(zone).Format(datetimeLocal)
	}
	if at := link.RequestedEnd(); at != nil {
		end = at.In(zone).Format(time.DateOnly)
	}
	if control.MaxClicks > 0 {
		limit = strconv.FormatInt(control.MaxClicks, 10)
	}
	fields := []forms.Field{
		linkField(links.FieldLongURL, link.Destination),
		linkField(links.FieldAlias, link.Code),
		linkField(links.FieldExpiry, end),
		linkField(links.FieldTitle, link.Title),
		linkField(links.FieldTags, forms.List(link.Tags)),
		linkField(links.FieldNotes, link.Notes),
		linkField(links.FieldStartsAt, start),
		linkField(links.FieldFallback, control.Fallback),
		linkField(links.FieldPassword, control.PasswordHash),
		linkField(links.FieldMaxClicks, limit),
		linkField(links.FieldForwardQuery, forms.Ticked(control.ForwardQuery)),
		linkField(links.FieldTrackConversions, forms.Ticked(control.TrackConversions)),
	}
	for _, name := range utm.Names {
		fields = append(fields, forms.Field{Name: name, Label: name, Saved: campaign[name]})
	}
	return fields
}

func savedForm(c echo.Context, link *links.Link) *forms.Form {
	return forms.New(linkFields(link, formZone(c)))
}

// blankFields is those of a link that is yet to be made.
func blankFields() []forms.Field { return linkFields(&links.Link{}, time.UTC) }

func (h *Handler) formView(c echo.Context, v layout.Viewer, form *forms.Form, refused layout.Refusal) linkviews.LinkFormView {
	return linkviews.LinkFormView{
		Form: form, Problem: refused.Problem, Zone: formZone(c).String(), Host: h.Config.Public().Host, LifetimeDays: v.Plan.Tier.LifetimeDays,
		Domains: h.Hosts.Of(v.WorkspaceID), Domain: c.Request().PostFormValue(links.FieldDomain),
		Nonce: cmp.Or(c.Request().PostFormValue(linkviews.NonceField), rand.Text()), SuggestedTitle: suggestedTitle(c), UTM: utmFields,
	}
}

func patchOf(form *forms.Form, link *links.Link, zone *time.Location) (patch links.Patch, err error) {
	patch = links.Patch{
		Expiry: form.Change(links.FieldExpiry), Title: form.Change(links.FieldTitle), Notes: form.Change(links.FieldNotes), Zone: zone,
	}
	if address := destinationOf(form, link.Destination); address != link.Destination {
		patch.LongURL = &address
	}
	if alias := form.Change(links.FieldAlias); alias != nil {
		patch.Alias = new(strings.TrimSpace(*alias))
	}
	if tags := form.Change(links.FieldTags); tags != nil {
		patch.Tags = new(strings.Split(*tags, ","))
	}
	patch.Check = func(current *links.Link) error {
		err := form.Check(linkFields(current, zone))
		if err == nil && patch.LongURL != nil && current.Destination != link.Destination && current.Destination != *patch.LongURL {
			return errDestinationMoved
		}
		return err
	}
	patch.Controls, err = controlsOf(form)
	return patch, err
}

func controlsOf(form *forms.Form) (links.Controls, error) {
	controls := links.Controls{
		StartsAt: form.Change(links.FieldStartsAt), Fallback: form.Change(links.FieldFallback), Password: form.Change(links.FieldPassword),
		ForwardQuery:     forms.Toggled(form.Change(links.FieldForwardQuery)),
		TrackConversions: forms.Toggled(form.Change(links.FieldTrackConversions)),
	}
	if form.Change(links.FieldMaxClicks) != nil {
		typed := strings.TrimSpace(form.Value(links.FieldMaxClicks))
		limit, err := strconv.ParseInt(typed, 10, 64)
		if typed != "" && (err != nil || limit == 0) {
			return controls, links.ErrBadClickLimit
		}
		controls.MaxClicks = &limit
	}
	return controls, nil
}

var fieldLabels = map[string]string{
	links.FieldLongURL: "Destination", links.FieldAlias: "Name", links.FieldTitle: "Title", links.FieldNotes: "Notes", links.FieldTags: "Tags",
	links.FieldStartsAt: "Start", links.FieldExpiry: "Expiry", links.FieldFallback: "Fallback", links.FieldForwardQuery: "Query forwarding",
	links.FieldPassword: "Password", links.FieldMaxClicks: "Click limit", links.FieldRules: "Rules", links.FieldSplit: "Split",
	links.FieldEarlierName: "Earlier name", links.FieldTrackConversions: "Conversion tracking",
}
