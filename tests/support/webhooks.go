package tests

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

const allowPrivate = "--allow-private-hosts"

// receiver is a customer's server. It answers 200 until it is told otherwise.
type receiver struct {
	URL string

	t      *testing.T
	mu     sync.Mutex
	answer http.HandlerFunc
	heard  []message
}

type message struct {
	Type      string
	Timestamp time.Time
	Data      struct {
		harness.Link
		WorkspaceID int64  `json:"workspace_id"`
		BlockReason string `json:"block_reason"`
		Links       []harness.Link
	}

	header http.Header
	body   []byte
}

func (m message) id() string { return m.header.Get("Webhook-Id") }

func startReceiver(t *testing.T) *receiver {
	t.Helper()
	r := &receiver{t: t, answer: func(http.ResponseWriter, *http.Request) {}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The sender was killed.
		}
		got := message{header: request.Header, body: body}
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

func (r *receiver) answerWith(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

func (r *receiver) answerStatus(status int) {
	r.answerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

func (r *receiver) hang() {
	r.answerWith(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
}

func (r *receiver) messages() []message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.heard)
}

// await waits until exactly n requests have come, and returns the last.
func (r *receiver) await(n int) message {
	r.t.Helper()
	harness.Eventually(r.t, n, func() int { return len(r.messages()) })
	return r.messages()[n-1]
}

type webhook struct {
	ID             int64
	URL, Secret    string
	Events         []string
	Enabled        bool
	DisabledReason string     `json:"disabled_reason"`
	FailingSince   *time.Time `json:"failing_since"`

	owner *harness.User
}

type delivery struct {
	ID                     int64
	MessageID              string `json:"message_id"`
	Event, Status, Outcome string
	Attempts               int
	NextAttemptAt          *time.Time `json:"next_attempt_at"`
}

func askForWebhook(owner *harness.User, url string, events ...string) *harness.Response {
	return owner.Do(http.MethodPost, "/v1/webhooks", harness.Fields{"url": url, "events": append([]string{}, events...)})
}

func addWebhook(owner *harness.User, url string, events ...string) webhook {
	made := webhook{owner: owner}
	askForWebhook(owner, url, events...).Expect(http.StatusCreated).Decode(&made)
	return made
}

func (w webhook) path() string { return fmt.Sprint("/v1/webhooks/", w.ID) }

func (w webhook) reread() (now webhook) {
	w.owner.Get(w.path()).Expect(http.StatusOK).Decode(&now)
	return now
}

func (w webhook) log() []delivery {
	var page struct{ Items []delivery }
	w.owner.Get(w.path() + "/deliveries?limit=100").Expect(http.StatusOK).Decode(&page)
	return page.Items
}

// awaitAttempts waits until the newest delivery has been tried this often, and returns it.
func (w webhook) awaitAttempts(t *testing.T, attempts int) delivery {
	t.Helper()
	require.NotEmpty(t, w.log())
	harness.Eventually(t, attempts, func() int { return w.log()[0].Attempts })
	return w.log()[0]
}
