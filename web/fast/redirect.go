package fast

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/valyala/fasthttp"

	"terse/app/redirect"
	"terse/app/slugs"
	"terse/internal/proxies"
	"terse/web/visit"
)

func (s *Server) answer(ctx *fasthttp.RequestCtx) {
	var started time.Time
	if s.options.Metrics != nil {
		started = time.Now()
	}
	var asked redirect.Visit
	if !s.read(ctx, &asked) {
		s.handOver(s.open, ctx)
		return
	}
	decision, err := s.options.Visits.Decide(s.open, &asked)
	if err != nil || decision.Page != redirect.NoPage {
		s.handOver(visit.WithDecided(s.open, &visit.Decided{Decision: decision, Err: err, Started: started}), ctx)
		return
	}
	header := &ctx.Response.Header
	header.SetStatusCode(decision.Status)
	header.SetCanonical(bytesOf("Location"), bytesOf(decision.Location))
	header.SetCanonical(bytesOf("Cache-Control"), bytesOf("no-store"))
	if cdn := decision.CDN; cdn.Control != "" {
		header.Set("CDN-Cache-Control", cdn.Control)
		header.Set("Cache-Tag", cdn.Tags)
	}
	if s.options.Metrics != nil {
		s.options.Metrics.Request(visit.Route, decision.Status, time.Since(started))
	}
}

// read reports false for all but a GET or HEAD of a path that no other route can have. The visit's texts are the request's own bytes,
// and last only until it is answered.
func (s *Server) read(ctx *fasthttp.RequestCtx, into *redirect.Visit) (isVisit bool) {
	header := &ctx.Request.Header
	switch {
	case header.ContentLength() > 0 || len(header.PeekCanonical(bytesOf(fasthttp.HeaderExpect))) > 0 || skippedBody(header):
		return false
	case header.IsGet():
		into.Method = http.MethodGet
	case header.IsHead():
		into.Method = http.MethodHead
	default:
		return false
	}
	into.RawPath, into.Query, _ = strings.Cut(textOf(header.RequestURI()), "?")
	var err error
	if into.Path, err = url.PathUnescape(into.RawPath); err != nil || !strings.HasPrefix(into.RawPath, "/") ||
		slices.Contains(slugs.Reserved, slugs.FirstSegment(into.Path[1:])) {
		return false
	}

	first := func(name string) string { return textOf(header.PeekCanonical(bytesOf(name))) }
	into.Host, into.UserAgent = textOf(header.Host()), textOf(header.UserAgent())
	into.Referrer, into.AcceptLanguage = first("Referer"), first("Accept-Language")
	for i, name := range redirect.PurposeHeaders {
		into.Purposes[i] = first(name)
	}
	peer, hops := connectionOf(ctx).peer, make([]string, 0, 4)
	for _, line := range header.PeekAll(proxies.Header) {
		hops = append(hops, textOf(line))
	}
	into.Address = s.options.Proxies.Caller(peer, hops)
	if places := &s.options.Visits.Places; places.Named() && s.options.Proxies.Contains(peer) {
		into.Country, into.Region = textOf(header.Peek(places.Country)), textOf(header.Peek(places.Region))
		into.City = textOf(header.Peek(places.City))
	}
	return true
}

func textOf(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// bytesOf is for arguments that are only read.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
