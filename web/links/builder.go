package links

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/app/links"
	"terse/internal/fault"
	"terse/internal/forms"
	"terse/models"
	linkviews "terse/views/links"
	"terse/web/page"
)

// builder is the form that makes or changes a link, as it stands.
type builder struct {
	// link is what is saved, which for a new link is nothing.
	link *links.Link
	// original is what the UTM fields were drawn from: the link, the one that it duplicates, or only an address.
	original models.Link
	// sent is what was typed, and form is the changes among that.
	sent    url.Values
	form    *forms.Form
	routing linkviews.Routing
	zone    *time.Location
	// savedTemplate is the name of a template that this request made.
	savedTemplate string
}

// newBuilder shows a link with some of its fields replaced.
func newBuilder(c echo.Context, link *links.Link, sent url.Values) *builder {
	b := &builder{link: link, sent: maps.Clone(sent), routing: savedRouting(link), zone: formZone(c)}
	if b.original = link.Link; link.ID == 0 {
		b.showCampaign()
	}
	if sent.Has("rule_url0") || sent.Has("share_url0") {
		b.routing = typedRouting(sent)
	}
	b.findChanges()
	return b
}

func (b *builder) findChanges() {
	saved, sent := linkFields(b.link, b.zone), maps.Clone(b.sent)
	for _, list := range routingFields(b.routing) {
		sent.Set(list.Name, list.Saved)
	}
	forms.KeepUnsent(sent, saved)
	b.form = forms.Read(sent, saved)
	// A list that was left alone is whatever is saved now.
	if b.form.Change(links.FieldRules) == nil {
		b.routing.Rules = savedRouting(b.link).Rules
	}
	if b.form.Change(links.FieldSplit) == nil {
		b.routing.Split = savedRouting(b.link).Split
	}
}

// readBuilder reads a posted builder, and takes the steps that come before saving. With a fault, it still returns the builder to draw.
func (h *Handler) readBuilder(c echo.Context, link *links.Link) (*builder, error) {
	sent, err := page.Sent(c)
	if err != nil {
		return nil, err
	}
	b := newBuilder(c, link, sent)
	if sent.Has(linkviews.DuplicateField) {
		original, err := h.Links.Get(c.Request().Context(), page.Actor(c), page.ParseID(sent.Get(linkviews.DuplicateField)))
		if err == nil {
			b.original.Control = original.Control
		} else if !fault.Is(err, fault.NotFound) { // It may have been deleted meanwhile.
			return nil, err
		}
	}
	if sent.Get(linkviews.RedrawField) == linkviews.WhileTyping {
		return b, nil
	}
	err = cmp.Or(h.takeImage(c, b), h.applyTemplate(c, b))
	if b.findChanges(); err != nil {
		return b, err
	}
	return b, h.saveTemplate(c, b)
}

// takeImage stores an upload at once, so that the form keeps it if something else is refused.
func (h *Handler) takeImage(c echo.Context, b *builder) error {
	if b.sent.Has(forms.RemovePrefix + links.FieldPreviewImage) {
		b.sent.Set(links.FieldPreviewImage, "")
	}
	upload, _, err := c.Request().FormFile(linkviews.ImageField)
	if err != nil {
		return nil // No file came.
	}
	defer upload.Close()
	token, err := h.Links.AddImage(c.Request().Context(), page.Actor(c), upload)
	if err == nil {
		b.sent.Set(links.FieldPreviewImage, token)
	}
	return err
}

func (h *Handler) showImage(c echo.Context) error {
	image, err := h.Links.Image(c.Request().Context(), page.Actor(c), strings.TrimSuffix(c.Param("file"), ".jpg"))
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "private, max-age=3600") // A token never has another image.
	return c.Blob(http.StatusOK, "image/jpeg", image)
}

// pressed is the chip of the button that asked for the form to be drawn again. It is empty if the link is to be saved.
func (b *builder) pressed() string {
	switch {
	case b.sent.Has("remove_rule") || b.sent.Has("raise_rule") || b.sent.Has("remove_share"):
		return linkviews.RulesChip
	case b.sent.Has(forms.RemovePrefix + links.FieldPreviewImage):
		return linkviews.PreviewChip
	}
	return b.sent.Get(linkviews.RedrawField)
}
