package webhooks

import (
	"github.com/labstack/echo/v4"

	"terse/app/webhooks"
	"terse/internal/forms"
	"terse/paths"
	"terse/views/ui"
	webhookviews "terse/views/webhooks"
	"terse/web/layout"
	"terse/web/page"
)

func (h *Handler) addWebhook(c echo.Context) error {
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	webhook, err := h.Webhooks.Create(c.Request().Context(), page.Actor(c), sent.Get(webhooks.FieldURL), sent[webhooks.FieldEvents])
	if err != nil {
		return h.drawWebhooks(c, forms.Read(sent, webhookFields("", nil)), err)
	}
	return h.Pages.Finish(c, paths.Webhook(webhook.ID), ui.Success, "Webhook added. Give its secret to the receiver.")
}

func (h *Handler) drawWebhooks(c echo.Context, form *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Webhooks)
	if err != nil {
		return err
	}
	found, err := h.Webhooks.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	view := webhookviews.WebhooksView{Frame: v.Frame, Form: formView(form, refused), Limit: layout.Limit(v.Plan.Tier.MaxWebhooks)}
	for _, webhook := range found {
		view.Webhooks = append(view.Webhooks, webhookView(v, webhook))
	}
	return page.Render(c, refused.Status(), webhookviews.WebhooksPage(view))
}
