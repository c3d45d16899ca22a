package dashboard

import (
	"github.com/labstack/echo/v4"

	"terse/app/events"
	"terse/app/listing"
	"terse/app/webhooks"
	"terse/models"
	"terse/views"
	"terse/web/framed"
	"terse/web/page"
)

const (
	webhooksPath      = string(views.WebhooksSection)
	deliveriesPerPage = 15
)

func (h *Handler) mountWebhooks(routes page.Routes) {
	routes.GET(webhooksPath, func(c echo.Context) error { return h.drawWebhooks(c, views.WebhookForm{Events: events.All}, nil) })
	routes.POST(webhooksPath, h.addWebhook)
	routes.GET(webhooksPath+"/:id", func(c echo.Context) error { return h.drawWebhook(c, nil, nil) })
	routes.POST(webhooksPath+"/:id", h.editWebhook)
	routes.POST(webhooksPath+"/:id/on", h.turnWebhook(true, "Webhook turned on."))
	routes.POST(webhooksPath+"/:id/off", h.turnWebhook(false, "Webhook turned off."))
	routes.POST(webhooksPath+"/:id/test", h.testWebhook)
	routes.POST(webhooksPath+"/:id/deliveries/:delivery/resend", h.resendDelivery)
	routes.POST(webhooksPath+"/:id/delete", h.deleteWebhook)
}

func webhookID(c echo.Context) int64 { return framed.ParseID(c.Param("id")) }

func typedWebhook(c echo.Context) (views.WebhookForm, error) {
	form, err := c.FormParams()
	return views.WebhookForm{URL: form.Get(webhooks.FieldURL), Events: form[webhooks.FieldEvents]}, err
}

func (h *Handler) addWebhook(c echo.Context) error {
	typed, err := typedWebhook(c)
	if err != nil {
		return err
	}
	webhook, err := h.Webhooks.Create(c.Request().Context(), page.Actor(c), typed.URL, typed.Events)
	if err != nil {
		return h.drawWebhooks(c, typed, err)
	}
	return h.Pages.Finish(c, views.WebhookPath(webhook.ID), views.Success, "Webhook added. Give its secret to the receiver.")
}

func (h *Handler) drawWebhooks(c echo.Context, form views.WebhookForm, cause error) error {
	refused, err := framed.Refuse(c, cause)
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.WebhooksSection)
	if err != nil {
		return err
	}
	found, err := h.Webhooks.List(c.Request().Context(), v.Actor)
	if err != nil {
		return err
	}
	form.Problem = refused.Problem
	view := views.WebhooksView{Frame: v.Frame, Form: form, Limit: v.Plan.Tier.MaxWebhooks}
	for _, webhook := range found {
		view.Webhooks = append(view.Webhooks, webhookView(v, webhook))
	}
	return page.Render(c, refused.Status(), views.WebhooksPage(view))
}

func webhookView(v framed.Viewer, webhook *models.Webhook) views.WebhookView {
	return views.WebhookView{
		ID: webhook.ID, URL: webhook.URL, Host: webhook.Host(), Events: webhook.EventNames(), DisabledReason: webhook.DisabledReason,
		FailingSince: v.OptionalMoment(webhook.FailingSince), Paused: v.Plan.Tier.MaxWebhooks == 0,
	}
}

// drawWebhook fills the form with what is saved, unless something was typed.
func (h *Handler) drawWebhook(c echo.Context, typed *views.WebhookForm, cause error) error {
	refused, err := framed.Refuse(c, cause)
	if err != nil {
		return err
	}
	ctx, cursor := c.Request().Context(), c.QueryParam("cursor")
	webhook, err := h.Webhooks.Get(ctx, page.Actor(c), webhookID(c))
	if err != nil {
		return err
	}
	log, err := h.Webhooks.Log(ctx, page.Actor(c), webhook.ID, listing.Window{Limit: deliveriesPerPage, Cursor: cursor})
	if err != nil {
		return err
	}
	v, err := h.Pages.Viewer(c, views.WebhooksSection)
	if err != nil {
		return err
	}
	if typed == nil {
		typed = &views.WebhookForm{URL: webhook.URL, Events: webhook.EventNames()}
	}
	typed.Problem = refused.Problem
	view := views.WebhookPageView{Frame: v.Frame, WebhookView: webhookView(v, webhook), Form: *typed, Secret: webhook.Secret, Cursor: cursor, NextCursor: log.NextCursor}
	for _, d := range log.Items {
		view.Deliveries = append(view.Deliveries, views.DeliveryView{
			ID: d.ID, MessageID: d.MessageID, Event: d.Event, Status: d.Status, Attempts: d.Attempts, Outcome: d.Outcome,
			Created: v.Moment(d.CreatedAt), Next: v.OptionalMoment(d.DueAt), Body: string(d.Body),
		})
	}
	return page.Render(c, refused.Status(), views.WebhookPage(view))
}

func (h *Handler) editWebhook(c echo.Context) error {
	typed, err := typedWebhook(c)
	if err != nil {
		return err
	}
	if _, err := h.Webhooks.Update(c.Request().Context(), page.Actor(c), webhookID(c), webhooks.Patch{URL: &typed.URL, Events: &typed.Events}); err != nil {
		return h.drawWebhook(c, &typed, err)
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
	err := h.Webhooks.Resend(c.Request().Context(), page.Actor(c), webhookID(c), framed.ParseID(c.Param("delivery")))
	return h.finishOnWebhook(c, "The delivery is on its way again.", err)
}

func (h *Handler) finishOnWebhook(c echo.Context, done string, err error) error {
	path := views.WebhookPath(webhookID(c))
	if err != nil {
		return h.toastRefusal(c, path, err)
	}
	return h.Pages.Finish(c, path, views.Success, done)
}

func (h *Handler) deleteWebhook(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	if framed.Confirmed(c) {
		if err := h.Webhooks.Delete(ctx, actor, webhookID(c)); err != nil {
			return err
		}
		return h.Pages.Finish(c, webhooksPath, views.Success, "Webhook deleted.")
	}
	webhook, err := h.Webhooks.Get(ctx, actor, webhookID(c))
	if err != nil {
		return err
	}
	return h.Pages.Ask(c, views.WebhooksSection, views.QuestionView{
		Title: "Delete this webhook?", Text: "Its secret, its log and whatever is waiting go with it. This cannot be undone.",
		Items: []string{webhook.URL}, Confirm: "Delete", Cancel: views.WebhookPath(webhook.ID),
	})
}
