package api

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"terse/app/idempotency"
	"terse/web/page"
)

// repeatUpload is the time for a file to arrive again. It is read only to be compared, so its handler cannot grant that.
const repeatUpload = 10 * time.Minute

var idempotencyParameter = &huma.Param{
	Name: idempotency.Header, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MaxLength: new(idempotency.MaxKey)},
	Description: "Makes the request safe to send again. For 24 hours, a repeat with the same key does nothing and gets the first answer, " +
		"with Idempotent-Replayed: true, even if that was a refusal other than 429 or 503. A repeat that differs by a byte gets 422.",
}

// replayedHeaders belong to an answer. The others, such as the rate limit's, belong to the request that gets it.
var replayedHeaders = []string{echo.HeaderContentType, echo.HeaderLocation}

// once honours Idempotency-Key on every operation that writes with an API key.
func (h *Handler) once(ctx huma.Context, next func(huma.Context)) {
	c, _ := ctx.Context().Value(callKey{}).(call)
	request := c.echo.Request()
	if request.Method == http.MethodGet || c.actor.KeyID == 0 || request.Header.Values(idempotency.Header) == nil {
		next(ctx)
		return
	}
	// A caller who hangs up will repeat the request, and must then find it finished and not half done.
	c.Context = context.WithoutCancel(c.Context)
	_ = ctx.SetReadDeadline(time.Now().Add(repeatUpload)) // Without it, the server's usual deadline holds.
	answer, err := h.Idempotency.Do(c, idempotency.Request{
		APIKeyID: c.actor.KeyID, Secret: page.Key(request.Header), Key: request.Header.Get(idempotency.Header),
		Target: request.Method + " " + request.URL.RequestURI(), Body: request.Body,
	}, func(body io.Reader) idempotency.Answer {
		request.Body = io.NopCloser(body)
		return holdAnswer(c.echo.Response(), func() { next(huma.WithValue(ctx, callKey{}, c)) })
	})
	if answer.Status == 0 {
		c.echo.Error(err)
		return
	}
	if err != nil {
		h.Log.Error("an answer could not be kept for its Idempotency-Key", "route", c.echo.Path(), "error", err)
	}
	response := c.echo.Response()
	maps.Copy(response.Header(), answer.Header)
	if answer.Replayed {
		response.Header().Set("Idempotent-Replayed", "true")
	}
	response.WriteHeader(answer.Status)
	_, _ = response.Write(answer.Body) // A caller who has gone gets it with their repeat.
}

// holdAnswer keeps back what a handler writes, so that no caller has an answer before it can be replayed.
func holdAnswer(response *echo.Response, handle func()) idempotency.Answer {
	held := &heldWriter{ResponseWriter: response.Writer}
	response.Writer = held
	defer func() { response.Writer, response.Committed = held.ResponseWriter, false }()
	handle()
	answer := idempotency.Answer{
		Status: response.Status, Header: http.Header{}, Body: held.body.Bytes(),
		Transient: response.Status == http.StatusTooManyRequests || response.Status == http.StatusServiceUnavailable,
	}
	for _, name := range replayedHeaders {
		if values := response.Header().Values(name); values != nil {
			answer.Header[name] = values
		}
	}
	return answer
}

type heldWriter struct {
	http.ResponseWriter
	body bytes.Buffer
}

func (*heldWriter) WriteHeader(int) {}

func (w *heldWriter) Write(part []byte) (int, error) { return w.body.Write(part) }

// Unwrap lets a handler set the connection's deadlines.
func (w *heldWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
