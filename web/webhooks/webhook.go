package dashboard

import (
	"github.com/labstack/echo/v4"

	"terse/app/events"
	"terse/app/forms"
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
	routes.GET(webhooksPath, func(c echo.Context) error { return h.drawWebhooks(c, forms.New(webhookFields("", events.All)), nil) })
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

func webhookFields(address string, eventNames []string) []forms.Field {
	return []forms.Field{
		{Name: webhooks.FieldURL, Label: "Address", Saved: address},
		{Name: webhooks.FieldEvents, Label: "Events", Saved: forms.List(eventNames)},
	}
}

func (h *Handler) addWebhook(c echo.Context) error {
	sent, err := framed.Sent(c)
	if err != nil {
		return err
	}
	webhook, err := h.Webhooks.Create(c.Request().Context(), page.Actor(c), sent.Get(webhooks.FieldURL), sent[webhooks.FieldEvents])
	if err != nil {
		return h.drawWebhooks(c, forms.Read(sent, webhookFields("", nil)), err)
	}
	return h.Pages.Finish(c, views.WebhookPath(webhook.ID), views.Success, "Webhook added. Give its secret to the receiver.")
}

func (h *Handler) drawWebhooks(c echo.Context, form *forms.Form, cause error) error {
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
	view := views.WebhooksView{Frame: v.Frame, Form: views.WebhookForm{Form: form, Problem: refused.Problem}, Limit: v.Plan.Tier.MaxWebhooks}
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
func (h *Handler) drawWebhook(c echo.Context, typed *forms.Form, cause error) error {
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
		typed = forms.New(webhookFields(webhook.URL, webhook.EventNames()))
	}
	form := views.WebhookForm{Form: typed, Problem: refused.Problem, Edits: true}
	view := views.WebhookPageView{
		Frame: v.Frame, WebhookView: webhookView(v, webhook), Form: form, Secret: webhook.Secret, Cursor: cursor, NextCursor: log.NextCursor,
	}
	for _, d := range log.Items {
		view.Deliveries = append(view.Deliveries, views.DeliveryView{
			ID: d.ID, MessageID: d.MessageID, Event: d.Event, Status: d.Status, Attempts: d.Attempts, Outcome: d.Outcome,
			Created: v.Moment(d.CreatedAt), Next: v.OptionalMoment(d.DueAt), Body: string(d.Body),
		})
	}
	return page.Render(c, refused.Status(), views.WebhookPage(view))
}

func (h *Handler) editWebhook(c echo.Context) error {
	ctx, actor := c.Request().Context(), page.Actor(c)
	webhook, err := h.Webhooks.Get(ctx, actor, webhookID(c))
	if err != nil {
		return err
	}
	sent, err := framed.Sent(c)
	if err != nil {
		return err
	}
	form := forms.Read(sent, webhookFields(webhook.URL, webhook.EventNames()))
	if form.Untouched() {
		return h.Pages.Unchanged(c, views.WebhookPath(webhook.ID))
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
