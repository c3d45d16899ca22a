package support

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
)

// Receiver is a customer's server. It answers 200 until it is told otherwise.
type Receiver struct {
	URL string

	t      *testing.T
	mu     sync.Mutex
	answer http.HandlerFunc
	heard  []Message
}

// Message is what a Receiver was sent.
type Message struct {
	Type      string
	Timestamp time.Time
	Data      struct {
		harness.Link
		WorkspaceID int64  `json:"workspace_id"`
		BlockReason string `json:"block_reason"`
		Links       []harness.Link
	}

	Header http.Header `json:"-"`
	Body   []byte      `json:"-"`
}

// ID is the same for every attempt at one message.
func (m Message) ID() string { return m.Header.Get("Webhook-Id") }

// StartReceiver starts a Receiver that lasts as long as the test.
func StartReceiver(t *testing.T) *Receiver {
	t.Helper()
	r := &Receiver{t: t, answer: func(http.ResponseWriter, *http.Request) {}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The sender was killed.
		}
		got := Message{Header: request.Header, Body: body}
		if err := json.Unmarshal(body, &got); err != nil {
			t.Errorf("the receiver got %q: %v", body, err)
		}
		r.mu.Lock()
		r.heard = append(r.heard, got)
		answer := r.answer
		r.mu.Unlock()
		answer(w, request)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL + "/hooks"
	return r
}

// AnswerWith sets how later messages are answered.
func (r *Receiver) AnswerWith(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// AnswerStatus answers later messages with this status.
func (r *Receiver) AnswerStatus(status int) {
	r.AnswerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

// Hang leaves later messages unanswered until the sender gives up.
func (r *Receiver) Hang() {
	r.AnswerWith(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
}

// Messages lists what has arrived so far.
func (r *Receiver) Messages() []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.heard)
}

// Await waits until exactly n requests have come, and returns the last.
func (r *Receiver) Await(n int) Message {
	r.t.Helper()
	harness.Eventually(r.t, n, func() int { return len(r.Messages()) })
	return r.Messages()[n-1]
}

// Webhook is a webhook as the API gives it.
type Webhook struct {
	ID             int64
	URL, Secret    string
	Events         []string
	Enabled        bool
	DisabledReason string     `json:"disabled_reason"`
	FailingSince   *time.Time `json:"failing_since"`

	Owner *harness.User
}

// Delivery is one line of a webhook's log.
type Delivery struct {
	ID                     int64
	MessageID              string `json:"message_id"`
	Event, Status, Outcome string
	Attempts               int
	NextAttemptAt          *time.Time `json:"next_attempt_at"`
}

// AskForWebhook tries to add a webhook.
func AskForWebhook(owner *harness.User, url string, events ...string) *harness.Response {
	return owner.Do(http.MethodPost, "/v1/webhooks", harness.Fields{"url": url, "events": append([]string{}, events...)})
}

// AddWebhook adds a webhook for these events.
func AddWebhook(owner *harness.User, url string, events ...string) Webhook {
	made := Webhook{Owner: owner}
	AskForWebhook(owner, url, events...).Expect(http.StatusCreated).Decode(&made)
	return made
}

// Path is the webhook's path in the API.
func (w Webhook) Path() string { return fmt.Sprint("/v1/webhooks/", w.ID) }

// Reread fetches the webhook's present state.
func (w Webhook) Reread() (now Webhook) {
	w.Owner.Get(w.Path()).Expect(http.StatusOK).Decode(&now)
	return now
}

// Log lists the webhook's deliveries.
func (w Webhook) Log() []Delivery {
	var page struct{ Items []Delivery }
	w.Owner.Get(w.Path() + "/deliveries?limit=100").Expect(http.StatusOK).Decode(&page)
	return page.Items
}

// AwaitAttempts waits until the newest delivery has been tried this often, and returns it.
func (w Webhook) AwaitAttempts(t *testing.T, attempts int) Delivery {
	t.Helper()
	require.NotEmpty(t, w.Log())
	harness.Eventually(t, attempts, func() int { return w.Log()[0].Attempts })
	return w.Log()[0]
}
