package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/destination/utm"
	"terse/app/links"
	"terse/internal/fault"
	linkviews "terse/views/links"
	"terse/views/ui"
	"terse/web/page"
)

var utmFields = []ui.FieldView{
	{Name: utm.Source, Label: "Source", Placeholder: "newsletter"},
	{Name: utm.Medium, Label: "Medium", Placeholder: "email"},
	{Name: utm.Campaign, Label: "Campaign", Placeholder: "launch"},
	{Name: utm.Term, Label: "Term"},
	{Name: utm.Content, Label: "Content"},
}

// errDestinationMoved stops UTM fields from being saved into a destination that was replaced during the request.
var errDestinationMoved = fault.New(fault.Conflict, "The destination was changed elsewhere just now. Check it, and save again.")

// showCampaign fills in a new link's UTM fields from its address, unless they have been on screen already.
func (b *builder) showCampaign() {
	if !slices.ContainsFunc(utm.Names, b.sent.Has) {
		address := b.sent.Get(links.FieldLongURL)
		for name, value := range utm.Read(address) {
			b.sent.Set(name, value)
			b.sent.Set(linkviews.TaggedField, address)
		}
	}
	b.original.Destination = b.sent.Get(linkviews.TaggedField)
}

// retagged reports whether a UTM field differs from what it was drawn with.
func (b *builder) retagged(name string) bool {
	if b.link.ID != 0 {
		return b.form.Change(name) != nil
	}
	return strings.TrimSpace(b.form.Value(name)) != strings.TrimSpace(utm.Read(b.original.Destination)[name])
}

// destination is the form's address with the UTM fields on screen. An untouched field gives way to the address if that
// has a value of its own, or if only its parameters were edited, since one may have been deleted there.
func (b *builder) destination() string {
	form, saved := b.form, b.original.Destination
	address := form.Value(links.FieldLongURL)
	own, anotherPage, values := utm.Read(address), withoutUTM(address) != withoutUTM(saved), utm.Values{}
	for _, name := range utm.Names {
		if b.retagged(name) || (anotherPage && own[name] == "" && form.Value(name) != "") {
			values[name] = form.Value(name)
		}
	}
	return utm.Set(address, values)
}

// taggedRouting is the rules and the split with the UTM fields on screen. An address keeps a value that is its own,
// and one that was saved before follows only the fields that were changed.
func (b *builder) taggedRouting() linkviews.Routing {
	before, saved := utm.Read(b.original.Destination), b.original.Controls().Alternates()
	return b.routing.WithURLs(func(address string) string {
		own, values := utm.Read(address), utm.Values{}
		for _, name := range utm.Names {
			changed := b.retagged(name)
			if (changed && own[name] == before[name]) || (own[name] == "" && (changed || !slices.Contains(saved, address))) {
				values[name] = b.form.Value(name)
			}
		}
		return utm.Set(address, values)
	})
}

// applyTemplate fills in the fields from the template that was chosen, as if its values had been typed.
func (h *Handler) applyTemplate(c echo.Context, b *builder) error {
	name := b.sent.Get(links.FieldTemplate)
	if name == "" {
		return nil
	}
	template, err := h.Links.TemplateNamed(c.Request().Context(), page.Actor(c), name)
	if err != nil {
		return err
	}
	b.sent.Del(links.FieldTemplate)
	before := utm.Read(b.original.Destination)
	for name, value := range template.Parameters {
		if b.sent.Set(name, value); before[name] == value { // No field changes, so the addresses take it directly.
			set := func(address string) string { return utm.Set(address, utm.Values{name: value}) }
			b.sent.Set(links.FieldLongURL, set(b.sent.Get(links.FieldLongURL)))
			b.routing = b.routing.WithURLs(set)
		}
	}
	return nil
}

// saveTemplate keeps the link's UTM values under the name that was typed for them, if one was.
func (h *Handler) saveTemplate(c echo.Context, b *builder) error {
	name := b.sent.Get(linkviews.TemplateNameField)
	if strings.TrimSpace(name) == "" {
		return nil
	}
	values := utm.Read(b.destination())
	for _, name := range utm.Names {
		values[name] = cmp.Or(values[name], b.form.Value(name))
	}
	template, err := h.Links.AddTemplate(c.Request().Context(), page.Actor(c), name, values)
	if err != nil {
		return fault.Blame(linkviews.TemplateNameField, err)
	}
	b.sent.Del(linkviews.TemplateNameField)
	b.savedTemplate = template.Name
	return nil
}

func withoutUTM(address string) string {
	none := utm.Values{}
	for _, name := range utm.Names {
		none[name] = ""
	}
	return utm.Set(address, none)
}
