package digests

import (
	"github.com/labstack/echo/v4"

	"terse/app/digests"
	"terse/internal/forms"
	"terse/models"
	"terse/paths"
	digestviews "terse/views/digests"
	"terse/views/ui"
	"terse/web/layout"
	"terse/web/page"
)

func digestFields(frequency models.Frequency) []forms.Field {
	return []forms.Field{{Name: "frequency", Label: "How often", Saved: string(frequency)}}
}

func (h *Handler) showDigest(c echo.Context) error { return h.drawDigest(c, nil, nil) }

func (h *Handler) drawDigest(c echo.Context, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	saved, err := h.Digests.Get(c.Request().Context(), page.Actor(c))
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Analytics)
	if err != nil {
		return err
	}
	if form == nil {
		form = forms.New(digestFields(saved.Frequency))
	}
	view := digestviews.DigestView{Frame: v.Frame, Form: form, Problem: refused.Problem, Email: saved.Email, Zone: v.Zone.String()}
	if saved.NextAt != nil {
		view.Zone, view.Next = saved.Zone.String(), &ui.Moment{At: saved.NextAt.In(saved.Zone), Now: v.Now}
	}
	if saved.Obstacle != nil {
		view.Obstacle, view.Unconfirmed = saved.Obstacle.Message, saved.Obstacle == digests.ErrUnconfirmed
	}
	return page.Render(c, refused.Status(), digestviews.DigestPage(view))
}

func (h *Handler) setDigest(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	saved, err := h.Digests.Get(ctx, actor)
	if err != nil {
		return err
	}
	form := forms.Read(sent, digestFields(saved.Frequency))
	if form.Untouched() {
		return h.Pages.Unchanged(c, paths.Digest)
	}
	frequency := models.Frequency(form.Value("frequency"))
	changed, err := h.Digests.Set(ctx, actor, digests.Choice{
		Frequency: frequency, BrowserZone: layout.BrowserZone(c),
		Check: func(current models.Frequency) error { return form.Check(digestFields(current)) },
	})
	switch {
	case err != nil:
		return h.drawDigest(c, form, err)
	case !changed:
		return h.Pages.Unchanged(c, paths.Digest)
	}
	return h.Pages.Finish(c, paths.Digest, ui.Success, "Your digest is now "+string(frequency)+".")
}
