package api

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"terse/app/webhooks"
	"terse/internal/paging"
	"terse/models"
)

// Webhook is a webhook as the API gives it.
type Webhook struct {
	ID             int64      `json:"id"`
	URL            string     `json:"url" example:"https://example.com/hooks/terse"`
	Events         []string   `json:"events" nullable:"false"`
	Enabled        bool       `json:"enabled"`
	DisabledReason string     `json:"disabled_reason,omitempty"`
	FailingSince   *time.Time `json:"failing_since" doc:"The first failure after the last success, or null."`
	Secret         string     `json:"secret,omitempty" doc:"Verifies deliveries, with a Standard Webhooks library. The API gives it only when the webhook is made."`
	CreatedAt      time.Time  `json:"created_at"`
}

// NewWebhook is the body that adds a webhook.
type NewWebhook struct {
	URL    string   `json:"url" example:"https://example.com/hooks/terse"`
	Events []string `json:"events" example:"[\"link.created\"]" doc:"Any of link.created, link.updated, link.deleted, link.expired, link.blocked, link.clicked and conversion.created."`
}

// WebhookPatch is the body that changes a webhook. An absent field keeps its value.
type WebhookPatch struct {
	URL     optional[string]   `json:"url,omitempty"`
	Events  optional[[]string] `json:"events,omitempty"`
	Enabled *bool              `json:"enabled,omitempty" doc:"Turning a webhook off fails the deliveries that are waiting."`
}

// WebhookList is all of a workspace's webhooks.
type WebhookList struct {
	Items []Webhook `json:"items" nullable:"false"`
}

// Delivery is a line of a webhook's log.
type Delivery struct {
	ID            int64           `json:"id"`
	MessageID     string          `json:"message_id" doc:"The webhook-id header, which is the same in every attempt."`
	Event         string          `json:"event"`
	Status        webhooks.Status `json:"status" enum:"pending,delivered,failed"`
	Attempts      int             `json:"attempts"`
	Outcome       string          `json:"outcome" example:"200 OK" doc:"How the last attempt ended, or empty."`
	AttemptedAt   *time.Time      `json:"attempted_at"`
	NextAttemptAt *time.Time      `json:"next_attempt_at"`
	Body          json.RawMessage `json:"body" doc:"What the receiver gets, as POST /v1/webhooks describes."`
	CreatedAt     time.Time       `json:"created_at"`
}

type oneWebhook struct{ Body Webhook }

func (h *Handler) mountWebhooks() {
	route := func(id, method, path, summary string, status int) huma.Operation {
		return huma.Operation{
			OperationID: id, Method: method, Path: "/v1/webhooks" + path, Summary: summary, DefaultStatus: status, Tags: []string{"Webhooks"},
		}
	}
	add := route("addWebhook", http.MethodPost, "", "Add a webhook", http.StatusCreated)
	add.Description = aboutWebhooks
	operation(h, add, h.addWebhook)
	operation(h, route("listWebhooks", http.MethodGet, "", "List webhooks", http.StatusOK), h.listWebhooks)
	operation(h, route("getWebhook", http.MethodGet, "/{id}", "Get a webhook", http.StatusOK),
		func(c call, in *Numbered) (*oneWebhook, error) {
			return answerWebhook(h.Webhooks.Get(c, c.actor, in.ID))
		})
	operation(h, route("updateWebhook", http.MethodPatch, "/{id}", "Change a webhook, or turn it on or off", http.StatusOK), h.updateWebhook)
	operation(h, route("deleteWebhook", http.MethodDelete, "/{id}", "Delete a webhook and its log", http.StatusNoContent),
		func(c call, in *Numbered) (*struct{}, error) {
			return nil, h.Webhooks.Delete(c, c.actor, in.ID)
		})
	operation(h, route("testWebhook", http.MethodPost, "/{id}/test", "Queue a test event", http.StatusAccepted),
		func(c call, in *Numbered) (*struct{}, error) {
			return nil, h.Webhooks.Test(c, c.actor, in.ID)
		})
	operation(h, route("listDeliveries", http.MethodGet, "/{id}/deliveries", "List deliveries, newest first", http.StatusOK), h.listDeliveries)
	operation(h, route("resendDelivery", http.MethodPost, "/{id}/deliveries/{delivery}/resend",
		"Queue a delivery again", http.StatusAccepted), h.resendDelivery)
}

func (h *Handler) addWebhook(c call, in *struct{ Body NewWebhook }) (*oneWebhook, error) {
	webhook, err := h.Webhooks.Create(c, c.actor, in.Body.URL, in.Body.Events)
	if err != nil {
		return nil, err
	}
	made := webhookOf(webhook)
	made.Secret = webhook.Secret
	return &oneWebhook{Body: made}, nil
}

func (h *Handler) listWebhooks(c call, _ *struct{}) (*struct{ Body WebhookList }, error) {
	found, err := h.Webhooks.List(c, c.actor)
	list := WebhookList{Items: make([]Webhook, len(found))}
	for i, webhook := range found {
		list.Items[i] = webhookOf(webhook)
	}
	return &struct{ Body WebhookList }{list}, err
}

func (h *Handler) updateWebhook(c call, in *struct {
	Numbered
	Body WebhookPatch
},
) (*oneWebhook, error) {
	return answerWebhook(h.Webhooks.Update(c, c.actor, in.ID, webhooks.Patch{
		URL: in.Body.URL.Value, Events: in.Body.Events.Value, Enabled: in.Body.Enabled,
	}))
}

func (h *Handler) listDeliveries(c call, in *struct {
	Numbered
	PageWindow
},
) (*struct{ Body PageOf[Delivery] }, error) {
	found, err := h.Webhooks.Log(c, c.actor, in.ID, paging.Window(in.PageWindow))
	return pageBody(found, deliveryOf), err
}

func (h *Handler) resendDelivery(c call, in *struct {
	Numbered
	Delivery int64 `path:"delivery"`
},
) (*struct{}, error) {
	return nil, h.Webhooks.Resend(c, c.actor, in.ID, in.Delivery)
}

func answerWebhook(webhook *models.Webhook, err error) (*oneWebhook, error) {
	if err != nil {
		return nil, err
	}
	return &oneWebhook{Body: webhookOf(webhook)}, nil
}

func webhookOf(webhook *models.Webhook) Webhook {
	return Webhook{
		ID: webhook.ID, URL: webhook.URL, Events: webhook.EventNames(), Enabled: !webhook.Off(), DisabledReason: webhook.DisabledReason,
		FailingSince: optionalUTC(webhook.FailingSince), CreatedAt: webhook.CreatedAt.UTC(),
	}
}

func deliveryOf(d webhooks.Delivery) Delivery {
	return Delivery{
		ID: d.ID, MessageID: d.MessageID, Event: d.Event, Status: d.Status, Attempts: d.Attempts, Outcome: d.Outcome,
		AttemptedAt: optionalUTC(d.AttemptedAt), NextAttemptAt: optionalUTC(d.DueAt), Body: d.Body, CreatedAt: d.CreatedAt.UTC(),
	}
}
