package webhooks

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"terse/internal/safehttp"
	"terse/models"
)

const (
	defaultRest = 5 * time.Second
	maxBackoff  = time.Hour
)

// result is how an attempt ended. The receiver's own words are never kept.
type result struct {
	// status is 0 if there was no answer.
	status  int
	outcome string
	// rest is how long the receiver wants to be left alone.
	rest time.Duration
}

func (r result) delivered() bool { return r.status/100 == 2 }

// attempt fails only through a fault of Terse's own, or a shutdown. Neither counts against the receiver.
func (c *Courier) attempt(ctx context.Context, webhook *models.Webhook, delivery *models.WebhookDelivery) (result, error) {
	request, err := c.signedRequest(ctx, webhook, delivery)
	if err != nil {
		return result{}, err
	}
	response, err := c.client.Do(request)
	if response.Status == 0 {
		return result{outcome: safehttp.Explain(err)}, ctx.Err()
	}
	return result{status: response.Status, outcome: response.Outcome(), rest: restAskedBy(response, c.db.Now())}, nil
}

func (c *Courier) signedRequest(ctx context.Context, webhook *models.Webhook, delivery *models.WebhookDelivery) (*http.Request, error) {
	body, err := c.body(delivery)
	if err != nil {
		return nil, err
	}
	signer, err := standardwebhooks.NewWebhook(webhook.Secret)
	if err != nil {
		return nil, err
	}
	now := c.db.Now()
	signature, err := signer.Sign(delivery.MessageID, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, webhook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, delivery.MessageID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}

func restAskedBy(response safehttp.Response, now time.Time) time.Duration {
	switch response.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
	default:
		return 0
	}
	return min(max(response.RetryAfter(now, defaultRest), defaultRest), maxBackoff)
}
