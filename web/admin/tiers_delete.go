package admin

import (
	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	"terse/paths"
	adminviews "terse/views/admin"
	"terse/views/ui"
	"terse/web/page"
)

func (h *Handler) deleteTier(c echo.Context) error {
	tier, err := h.namedTier(c)
	if err != nil {
		return err
	}
	ctx, back := c.Request().Context(), paths.AdminTier(tier.ID)
	if page.Confirmed(c) {
		if err := h.Plans.DeleteTier(ctx, page.Actor(c), tier.Name); err != nil {
			return h.Pages.FinishRefused(c, back, err)
		}
		return h.Pages.Finish(c, paths.AdminTiers, ui.Success, "Tier deleted.")
	}
	if err := h.Plans.CheckDeletable(ctx, page.Actor(c), tier.Name); err != nil {
		return h.Pages.FinishRefused(c, back, err)
	}
	text := "Nobody is on it. This cannot be undone, but the audit log keeps its limits."
	if tier.StripePrice != "" {
		text += " Take its price out of Stripe’s Customer Portal too, or a subscriber could switch to a price that gives no tier."
	}
	return h.Pages.Ask(c, paths.Admin, ui.QuestionView{
		Title: "Delete this tier?", Text: text, Items: []string{ui.Capital(tier.Name)}, Confirm: "Delete the tier", Cancel: back,
	})
}

// tierDeletion is the offer to delete a tier, or the reason for which there is none.
func (h *Handler) tierDeletion(c echo.Context, name string) (*adminviews.TierDeletion, error) {
	err := h.Plans.CheckDeletable(c.Request().Context(), page.Actor(c), name)
	if refusal, refused := fault.As(err); refused {
		return &adminviews.TierDeletion{Refusal: refusal.Message}, nil
	}
	return &adminviews.TierDeletion{Action: c.Request().URL.Path + "/delete"}, err
}
