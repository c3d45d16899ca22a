package webhooks

import (
	"github.com/labstack/echo/v4"

	"terse/app/webhooks"
	"terse/internal/forms"
	"terse/internal/paging"
	"terse/models"
	"terse/paths"
	"terse/views/ui"
	webhookviews "terse/views/webhooks"
	"terse/web/layout"
	"terse/web/page"
)

const deliveriesPerPage = 15

func webhookID(c echo.Context) int64 { return page.ParseID(c.Param("id")) }

func webhookView(v layout.Viewer, webhook *models.Webhook) webhookviews.WebhookView {
	return webhookviews.WebhookView{
		ID: webhook.ID, URL: webhook.URL, Host: webhook.Host(), Events: webhook.EventNames(), DisabledReason: webhook.DisabledReason,
		FailingSince: v.OptionalMoment(webhook.FailingSince), Paused: v.Plan.Tier.MaxWebhooks == 0,
	}
}

// drawWebhook fills the form with what is saved, unless something was typed.
func (h *Handler) drawWebhook(c echo.Context, typed *forms.Form, cause error) error {
	refused, err := layout.Refuse(c, cause)
	if err != nil {
		return err
	}
	ctx, cursor := c.Request().Context(), c.QueryParam("cursor")
	webhook, err := h.Webhooks.Get(ctx, page.Actor(c), webhookID(c))
	if err != nil {
		return err
	}
	log, err := h.Webhooks.Log(ctx, page.Actor(c), webhook.ID, paging.Window{Limit: deliveriesPerPage, Cursor: cursor})
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, paths.Webhooks)
	if err != nil {
		return err
	}
	if typed == nil {
		typed = forms.New(webhookFields(webhook.URL, webhook.EventNames()))
	}
	form := formView(typed, refused)
	form.Edits = true
	view := webhookviews.WebhookPageView{
		Frame: v.Frame, WebhookView: webhookView(v, webhook), Form: form, Secret: webhook.Secret, Cursor: cursor, NextCursor: log.NextCursor,
		KeptDays: webhooks.KeptDays,
	}
	for _, d := range log.Items {
		view.Deliveries = append(view.Deliveries, webhookviews.DeliveryView{
			ID: d.ID, MessageID: d.MessageID, Event: d.Event, Attempts: d.Attempts, Outcome: d.Outcome,
			Pending: d.Status == webhooks.Pending, Delivered: d.Status == webhooks.Delivered, Failed: d.Status == webhooks.Failed,
			Created: v.Moment(d.CreatedAt), Next: v.OptionalMoment(d.DueAt), Body: string(d.Body),
		})
	}
	return page.Render(c, refused.Status(), webhookviews.WebhookPage(view))
}

func (h *Handler) editWebhook(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	webhook, err := h.Webhooks.Get(ctx, actor, webhookID(c))
	if err != nil {
		return err
	}
	sent, err := page.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, webhookFields(webhook.URL, webhook.EventNames()))
	if form.Untouched() {
		return h.Pages.Unchanged(c, paths.Webhook(webhook.ID))
	}
	patch := webhooks.Patch{
		URL: form.Change(webhooks.FieldURL),
		Check: func(current *models.Webhook) error {
			return form.Check(webhookFields(current.URL, current.EventNames()))
		},
	}
	if form.Change(webhooks.FieldEvents) != nil {
		patch.Events = new(sent[webhooks.FieldEvents])
	}
	if _, err := h.Webhooks.Update(ctx, actor, webhook.ID, patch); err != nil {
		return h.drawWebhook(c, form, err)
	}
	return h.finishOnWebhook(c, "Changes saved.", nil)
}

func (h *Handler) turnWebhook(on bool, done string) echo.HandlerFunc {
	return func(c echo.Context) error {
		_, err := h.Webhooks.Update(c.Request().Context(), page.Actor(c), webhookID(c), webhooks.Patch{Enabled: &on})
		return h.finishOnWebhook(c, done, err)
	}
}

func (h *Handler) testWebhook(c echo.Context) error {
	return h.finishOnWebhook(c, "A test is on its way.", h.Webhooks.Test(c.Request().Context(), page.Actor(c), webhookID(c)))
}

func (h *Handler) resendDelivery(c echo.Context) error {
	err := h.Webhooks.Resend(c.Request().Context(), page.Actor(c), webhookID(c), page.ParseID(c.Param("delivery")))
	return h.finishOnWebhook(c, "The delivery is on its way again.", err)
}

func (h *Handler) finishOnWebhook(c echo.Context, done string, err error) error {
	path := paths.Webhook(webhookID(c))
	if err != nil {
		return h.Pages.FinishRefused(c, path, err)
	}
	return h.Pages.Finish(c, path, ui.Success, done)
}

func (h *Handler) deleteWebhook(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	if page.Confirmed(c) {
		if err := h.Webhooks.Delete(ctx, actor, webhookID(c)); err != nil {
			return err
		}
		return h.Pages.Finish(c, paths.Webhooks, ui.Success, "Webhook deleted.")
	}
	webhook, err := h.Webhooks.Get(ctx, actor, webhookID(c))
	if err != nil {
		return err
	}
	return h.Pages.Ask(c, paths.Webhooks, ui.QuestionView{
		Title: "Delete this webhook?", Text: "Its secret, its log and whatever is waiting go with it. This cannot be undone.",
		Items: []string{webhook.URL}, Confirm: "Delete", Cancel: paths.Webhook(webhook.ID),
	})
}
