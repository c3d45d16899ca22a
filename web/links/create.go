package links

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/paths"
	linkviews "terse/views/links"
	"terse/web/layout"
	"terse/web/page"
)

// proposeLink only fills in the builder. Any site can send a browser here, so it takes the user's own press to make the link.
func (h *Handler) proposeLink(c echo.Context) error {
	title, domain := links.TitleFrom(c.QueryParam("title")), c.QueryParam("domain")
	proposed := url.Values{
		links.FieldLongURL: {c.QueryParam("url")}, links.FieldTitle: {title}, linkviews.SuggestedTitleField: {title},
		links.FieldAlias: {c.QueryParam("alias")}, links.FieldDomain: {domain},
	}
	if c.QueryParams().Has("from") {
		original, err := h.Links.Get(c.Request().Context(), page.Actor(c), page.ParseID(c.QueryParam("from")))
		if err != nil {
			return err
		}
		return h.drawBuilder(c, h.duplicateOf(c, original), nil)
	}
	if domain == "" || slices.Contains(h.Hosts.Of(page.Actor(c).WorkspaceID), domain) {
		return h.drawBuilder(c, newBuilder(c, &links.Link{}, proposed), nil)
	}
	if offered, err := h.offerDomainsWorkspace(c, domain); offered || err != nil {
		return err
	}
	return fault.New(fault.Forbidden, "%.100s is not a domain of any of your workspaces, so you cannot make links on it.", domain)
}

// duplicateOf is a new link that is like another in all but its name, and any end that has passed.
func (h *Handler) duplicateOf(c echo.Context, original *links.Link) *builder {
	sent := url.Values{linkviews.DuplicateField: {page.FormatID(original.ID)}, linkviews.TaggedField: {original.Destination}}
	for _, field := range linkFields(original, formZone(c)) {
		if !field.Secret && field.Name != links.FieldAlias {
			sent.Set(field.Name, field.Saved)
		}
	}
	if end := original.RequestedEnd(); end != nil && !end.After(h.Now()) {
		sent.Del(links.FieldExpiry)
	}
	if original.Controls().PasswordHash != "" {
		sent.Set(linkviews.SamePasswordField, "true")
	}
	b := newBuilder(c, &links.Link{}, sent)
	b.original, b.routing = original.Link, savedRouting(original)
	b.findChanges()
	return b
}

// createLink takes the paste box too, which is a builder with one field.
func (h *Handler) createLink(c echo.Context) error {
	b, err := h.readBuilder(c, &links.Link{})
	if b == nil {
		return err
	}
	if err != nil || b.pressed() != "" {
		return h.drawBuilder(c, b, err)
	}
	link, created, err := h.create(c, b)
	if err != nil {
		return h.refuseNew(c, b, err)
	}
	path := fmt.Sprintf("%s?made=%d", paths.Links, link.ID)
	if b.sent.Has(linkviews.AnotherField) {
		path = fmt.Sprintf("%s&made=%d", paths.DuplicateLink(link.ID), link.ID)
	} else if !created {
		path += "&repeat=1"
	}
	return c.Redirect(http.StatusSeeOther, path)
}

// refuseNew draws again the form that was sent.
func (h *Handler) refuseNew(c echo.Context, b *builder, cause error) error {
	sent := c.Request().PostForm
	option := func(field forms.Field) bool { return field.Name != links.FieldLongURL && sent.Has(field.Name) }
	if slices.ContainsFunc(b.form.Fields, option) {
		return h.drawBuilder(c, b, cause)
	}
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	return h.drawLinks(c, b.sent.Get(links.FieldLongURL), refused)
}

func (h *Handler) create(c echo.Context, b *builder) (link *links.Link, created bool, err error) {
	ctx, actor, form := c.Request().Context(), page.Actor(c), b.form
	input := links.Input{
		LongURL: b.destination(), Alias: form.Value(links.FieldAlias), Expiry: form.Value(links.FieldExpiry),
		Title: form.Value(links.FieldTitle), Notes: form.Value(links.FieldNotes), Tags: strings.Split(form.Value(links.FieldTags), ","),
		Domain: form.Value(links.FieldDomain), Zone: b.zone, Distinct: b.sent.Has(linkviews.DuplicateField),
		TitleSuggested: form.Value(links.FieldTitle) == b.sent.Get(linkviews.SuggestedTitleField),
	}
	// The nonce tells a retry from a second link that is meant to be alike, and the fields tell it from a form that was used again.
	if b.sent.Has(linkviews.NonceField) {
		input.RetryKey = c.Request().PostForm.Encode()
	}
	if input.Controls, err = b.controls(); err != nil {
		return nil, false, err
	}
	if b.sent.Has(linkviews.SamePasswordField) && form.Change(links.FieldPassword) == nil {
		if input.Controls.PasswordHash = new(b.original.Controls().PasswordHash); *input.Controls.PasswordHash == "" {
			return nil, false, fault.New(fault.Invalid, "The original’s password is gone. Type one, or remove it.").On(links.FieldPassword)
		}
	}
	return h.Links.Create(ctx, actor, input)
}
