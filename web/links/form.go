package links

import (
	"regexp"
	"slices"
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

var groupedDigits = regexp.MustCompile(`^\d{1,3}([,. ]\d{3})+$`)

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
		linkField(links.FieldDomain, link.Host),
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
		linkField(links.FieldForwardPath, forms.Ticked(control.ForwardPath)),
		linkField(links.FieldStatus, strconv.Itoa(control.RedirectStatus())),
		linkField(links.FieldWebURL, control.WebURL),
		linkField(links.FieldPreviewTitle, control.Preview.Title),
		linkField(links.FieldPreviewDescription, control.Preview.Description),
		linkField(links.FieldPreviewImage, control.Preview.Image),
	}
	fields = append(fields, routingFields(savedRouting(link))...)
	for _, name := range utm.Names {
		fields = append(fields, forms.Field{Name: name, Label: name, Saved: campaign[name]})
	}
	return fields
}

func (b *builder) patch() (patch links.Patch, err error) {
	form, link := b.form, b.link
	patch = links.Patch{
		Expiry: form.Change(links.FieldExpiry), Title: form.Change(links.FieldTitle), Notes: form.Change(links.FieldNotes),
		Domain: form.Change(links.FieldDomain), Zone: b.zone,
	}
	if address := b.destination(); address != link.Destination {
		patch.LongURL = &address
	}
	if alias := form.Change(links.FieldAlias); alias != nil {
		patch.Alias = new(strings.TrimSpace(*alias))
	}
	if tags := form.Change(links.FieldTags); tags != nil {
		patch.Tags = new(strings.Split(*tags, ","))
	}
	patch.Controls, err = b.controls()
	patch.Check = func(current *links.Link) error {
		if err := form.Check(linkFields(current, b.zone)); err != nil {
			return err
		}
		moved := patch.LongURL != nil && current.Destination != link.Destination && current.Destination != *patch.LongURL
		rerouted := (patch.Controls.Rules != nil || patch.Controls.Split != nil) &&
			!slices.Equal(routingFields(savedRouting(current)), routingFields(savedRouting(link)))
		if moved || rerouted {
			return errDestinationMoved
		}
		return nil
	}
	return patch, err
}

func (b *builder) controls() (links.Controls, error) {
	form := b.form
	controls := links.Controls{
		StartsAt: form.Change(links.FieldStartsAt), Fallback: form.Change(links.FieldFallback), Password: form.Change(links.FieldPassword),
		ForwardQuery:     forms.Toggled(form.Change(links.FieldForwardQuery)),
		TrackConversions: forms.Toggled(form.Change(links.FieldTrackConversions)),
		ForwardPath:      forms.Toggled(form.Change(links.FieldForwardPath)), WebURL: form.Change(links.FieldWebURL),
		PreviewTitle: form.Change(links.FieldPreviewTitle), PreviewDescription: form.Change(links.FieldPreviewDescription),
		PreviewImage: form.Change(links.FieldPreviewImage),
	}
	routing, saved := b.taggedRouting(), savedRouting(b.link)
	if !slices.Equal(routing.Rules, saved.Rules) {
		controls.Rules = new(rulesOf(routing.Rules))
	}
	if !slices.Equal(routing.Split, saved.Split) {
		controls.Split = new(splitOf(routing.Split))
	}
	if typed := form.Change(links.FieldStatus); typed != nil && *typed != "" {
		status, err := strconv.Atoi(*typed)
		if err != nil {
			return controls, links.ErrBadStatus
		}
		controls.Status = &status
	}
	if form.Change(links.FieldMaxClicks) != nil {
		typed := strings.TrimSpace(form.Value(links.FieldMaxClicks))
		if groupedDigits.MatchString(typed) {
			typed = strings.NewReplacer(",", "", ".", "", " ", "").Replace(typed)
		}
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
	links.FieldEarlierName: "Earlier name", links.FieldTrackConversions: "Conversion tracking", links.FieldDomain: "Domain",
	links.FieldForwardPath: "Path forwarding", links.FieldStatus: "Redirect status", links.FieldWebURL: "Web page",
	links.FieldPreviewTitle: "Preview title", links.FieldPreviewDescription: "Preview description", links.FieldPreviewImage: "Preview image",
	links.FieldArchived: "Archived",
}
