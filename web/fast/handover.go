package fast

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"
)

// maxBodyBytes is more than any route of Pages reads.
const maxBodyBytes = 64 << 10

// skippedMark is no valid name for a header, so no client can send it.
const skippedMark = "(skipped)"

// skipUnwantedBody lets a large upload be answered as net/http would, without reading it. Only a form's body is ever looked at, and
// its route refuses a large one by its length. A visit's chunks are never read either, since fasthttp adds their trailers to the headers.
func skipUnwantedBody(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	const chunked = -1
	length := header.ContentLength()
	isForm := header.IsPost() && bytes.HasPrefix(header.ContentType(), bytesOf("application/x-www-form-urlencoded"))
	if length > maxBodyBytes || (length == chunked && !isForm) {
		header.SetContentLength(0)
		header.Del(fasthttp.HeaderExpect)
		header.SetCanonical(bytesOf(skippedMark), bytesOf("yes"))
	}
	return fasthttp.RequestConfig{}
}

func skippedBody(header *fasthttp.RequestHeader) bool {
	return len(header.PeekCanonical(bytesOf(skippedMark))) > 0
}

// handOver has net/http parse the request again, so that Pages sees just what it would on the other listener. fasthttp's adaptor
// reads paths in another way, and cancels requests as soon as a shutdown begins.
func (s *Server) handOver(parent context.Context, ctx *fasthttp.RequestCtx) {
	header := &ctx.Request.Header
	space, end := bytesOf(" "), bytesOf("\r\n")
	// RawHeaders lacks the empty line if there is no header, as in HAProxy's probe. One too many is never read.
	head := slices.Concat(header.Method(), space, header.RequestURI(), space, header.Protocol(), end, header.RawHeaders(), end)
	request, err := http.ReadRequest(bufio.NewReaderSize(bytes.NewReader(head), len(head)))
	if err != nil {
		refuse(ctx, http.StatusBadRequest)
		return
	}
	if expected := request.Header.Get(fasthttp.HeaderExpect); expected != "" && !strings.EqualFold(expected, "100-continue") {
		refuse(ctx, http.StatusExpectationFailed)
		return
	}
	request.RemoteAddr, request.Body = ctx.RemoteAddr().String(), io.NopCloser(bytes.NewReader(ctx.PostBody()))
	writer := &responseWriter{response: &ctx.Response, header: http.Header{}}
	if request.Method != http.MethodOptions || request.RequestURI != "*" { // http.Server answers that itself, and balancers probe with it.
		s.options.Pages.ServeHTTP(writer, request.WithContext(parent))
	}
	writer.WriteHeader(http.StatusOK)
	if skippedBody(header) {
		hangUp(ctx)
	}
}

// responseWriter gathers a whole answer, since none on this listener is large.
type responseWriter struct {
	response  *fasthttp.Response
	header    http.Header
	committed bool
}

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(status int) {
	if w.committed {
		return
	}
	w.committed = true
	w.response.SetStatusCode(status)
	for name, values := range w.header {
		for _, value := range values {
			w.response.Header.Add(name, value)
		}
	}
}

func (w *responseWriter) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	w.response.AppendBody(data)
	return len(data), nil
}
