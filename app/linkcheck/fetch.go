package linkcheck

import (
	"context"
	"errors"
	"net"
	"net/http"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"terse/app/destination"
	"terse/app/linkcheck/pagetitle"
	"terse/internal/safehttp"
)

const (
	timeout = 10 * time.Second
	// maxPageBytes is generous because some sites put their scripts before their title.
	maxPageBytes = 1 << 20
	// A site that asks to be left alone is, for this long unless it says otherwise.
	defaultBackoff, maxBackoff = time.Hour, day
)

type verdict int

const (
	// unknown means that Terse could not ask, which says nothing about the page.
	unknown verdict = iota
	served
	// withheld is an answer such as 403 or 429: the site is there, and may well show the page to people.
	withheld
	failed
)

// finding is how one request ended. Apart from the title, the site's own words are never kept.
type finding struct {
	verdict verdict
	outcome string
	title   string
	// rest is how long the site wants to be left alone.
	rest time.Duration
}

// fetcher sends GET even for a mere check, because many sites answer HEAD wrongly. It then reads no body.
type fetcher struct{ reader, checker *safehttp.Client }

func newFetcher(baseURL string, allowPrivate bool) *fetcher {
	options := safehttp.Options{
		AllowPrivate: allowPrivate, Timeout: timeout, Resolver: net.DefaultResolver, UserAgent: "Terse (link checker bot; +" + baseURL + ")",
	}
	checker := safehttp.New(options)
	options.MaxBytes = maxPageBytes
	return &fetcher{reader: safehttp.New(options), checker: checker}
}

func (f *fetcher) close() {
	f.reader.Close()
	f.checker.Close()
}

func (f *fetcher) fetch(ctx context.Context, address string, withTitle bool, now time.Time) finding {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, destination.Location(address), nil)
	if err != nil { // Browsers open some addresses that net/url refuses.
		return finding{verdict: unknown}
	}
	request.Header.Set("Accept", "text/html, */*;q=0.8")
	client := f.checker
	if withTitle {
		client = f.reader
	}
	response, err := client.Do(request)
	if response.Status == 0 {
		return finding{verdict: judgeSilence(err), outcome: safehttp.Explain(err)}
	}
	found := finding{verdict: judge(response.Status), outcome: response.Outcome()}
	switch {
	case found.verdict == served && withTitle:
		found.title = pagetitle.Of(response)
	case response.Status == http.StatusTooManyRequests:
		found.rest = min(response.RetryAfter(now, defaultBackoff), maxBackoff)
	case response.Status == http.StatusServiceUnavailable:
		found.rest = min(response.RetryAfter(now, 0), maxBackoff)
	}
	return found
}

func judge(status int) verdict {
	switch {
	case status/100 == 2:
		return served
	case status == http.StatusNotFound, status == http.StatusGone, status/100 == 5:
		return failed
	default:
		return withheld
	}
}

// judgeSilence does not blame a site for the guard, or for trouble with this node's own network.
func judgeSilence(err error) verdict {
	lookup, inLookup := errors.AsType[*net.DNSError](err)
	if inLookup && !lookup.IsNotFound || errors.Is(err, ssrf.ErrProhibitedIP) || errors.Is(err, syscall.ENETUNREACH) {
		return unknown
	}
	return failed
}
