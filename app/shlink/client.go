package shlink

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"terse/internal/fault"
	"terse/internal/safehttp"
)

const (
	requestTimeout = time.Minute
	maxAnswerBytes = 16 << 20
	// maxCommas bounds the values in an answer, each of which takes far more memory than text. A page of visits has a fifth of this.
	maxCommas = 150_000
	// firstPause doubles with each try, so that a patient client rides out a minute's outage.
	firstPause, patientTries = 250 * time.Millisecond, 9
	// longestWait is as long as a call sits out a 429. A client that is not patient waits a tenth of that.
	longestWait = 2 * time.Minute
)

// OddAnswer is one that Terse cannot use, though it came and the key was accepted. It may concern only the link that was asked about.
type OddAnswer struct {
	// Outcome words its status.
	Outcome string
	// ServerFailed is set for a 5xx.
	ServerFailed bool
	fault        *fault.Error
}

func (e *OddAnswer) Error() string { return e.fault.Error() }

// Unwrap gives the fault that ends an import.
func (e *OddAnswer) Unwrap() error { return e.fault }

// Client reads from a Shlink. Its faults are fit to end an import with. It is safe for concurrent use.
type Client struct {
	// Patient tries again when Shlink fails or cannot be reached.
	Patient bool
	// OnWait, if set, hears of each pause that Shlink asks for. One that is too long to sit out ends the call as fault.RateLimited.
	OnWait func(time.Duration)

	http      *safehttp.Client
	base, key string
	// notBefore is in nanoseconds from the Unix epoch. One 429 holds back every call.
	notBefore atomic.Int64
}

// NewClient returns a client for the Shlink at an address, which has no final slash.
func NewClient(address, key string, allowPrivate bool) *Client {
	options := safehttp.Options{AllowPrivate: allowPrivate, Timeout: requestTimeout, MaxBytes: maxAnswerBytes, NoRedirects: true}
	return &Client{http: safehttp.New(options), base: address + "/rest/v3", key: key}
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.Close() }

// Page is a part of a list.
type Page[T any] struct {
	Data       []T        `json:"data"`
	Pagination Pagination `json:"pagination"`
}

// Links returns a page of the links, from 1. They are in order of code, which unlike the date tells nearly all of them apart.
func (c *Client) Links(ctx context.Context, page, size int64) (Page[ShortURL], error) {
	links, err := getPage[ShortURL](ctx, c, "/short-urls", url.Values{"orderBy": {"shortCode-ASC"}}, "shortUrls", page, size)
	if err != nil {
		return links, err
	}
	for _, link := range links.Data {
		if link.VisitsSummary == nil {
			return links, fault.New(fault.Invalid, "This Shlink is older than 3.5. Upgrade it, or import the CSV from its web client.")
		}
	}
	return links, nil
}

// Visits returns a page of a link's visits between two times, which are both included. A zero one is no bound.
func (c *Client) Visits(ctx context.Context, link *ShortURL, from, until time.Time, page, size int64) (Page[Visit], error) {
	query := link.domainQuery()
	for name, at := range map[string]time.Time{"startDate": from, "endDate": until} {
		if !at.IsZero() {
			query.Set(name, Time{at}.String())
		}
	}
	return getPage[Visit](ctx, c, link.path()+"/visits", query, "visits", page, size)
}

// Rules returns a link's rules, in the order in which they are tried.
func (c *Client) Rules(ctx context.Context, link *ShortURL) (rules []Rule, err error) {
	for _, device := range []string{"android", "ios", "desktop"} {
		if address := link.DeviceLongURLs[device]; address != "" {
			rules = append(rules, Rule{LongURL: address, Conditions: []Condition{{Type: Device, MatchValue: device}}})
		}
	}
	if link.DeviceLongURLs != nil || (link.HasRedirectRules != nil && !*link.HasRedirectRules) {
		return rules, nil
	}
	rules, err = get[[]Rule](ctx, c, link.path()+"/redirect-rules", link.domainQuery(), "redirectRules")
	slices.SortStableFunc(rules, func(a, b Rule) int { return a.Priority - b.Priority })
	return rules, err
}

// Domains returns the domains that the key may see.
func (c *Client) Domains(ctx context.Context) (Domains, error) {
	return get[Domains](ctx, c, "/domains", nil, "domains")
}

// Overview counts the visits that the key may see.
func (c *Client) Overview(ctx context.Context) (VisitsOverview, error) {
	return get[VisitsOverview](ctx, c, "/visits", nil, "visits")
}

// path leaves the slashes in a code as they are, as Shlink's own clients do.
func (u *ShortURL) path() string { return (&url.URL{Path: "/short-urls/" + u.ShortCode}).EscapedPath() }

func (u *ShortURL) domainQuery() url.Values {
	query := url.Values{}
	if u.Domain != nil {
		query.Set("domain", *u.Domain)
	}
	return query
}

func getPage[T any](ctx context.Context, c *Client, path string, query url.Values, member string, number, size int64) (Page[T], error) {
	query.Set("page", strconv.FormatInt(number, 10))
	query.Set("itemsPerPage", strconv.FormatInt(size, 10))
	page, err := get[Page[T]](ctx, c, path, query, member)
	if err == nil && (int64(len(page.Data)) > size || (len(page.Data) > 0 && page.Pagination.CurrentPage != number)) {
		return page, fault.New(fault.Invalid, "The server did not give the page that was asked for. Does a proxy drop the query?")
	}
	return page, err
}

// get returns one member of an answer.
func get[T any](ctx context.Context, c *Client, path string, query url.Values, member string) (value T, err error) {
	answer, err := c.fetch(ctx, c.base+path+"?"+query.Encode())
	if err != nil {
		return value, err
	}
	var members map[string]json.RawMessage
	if answer.Status == http.StatusOK && bytes.Count(answer.Body, []byte(",")) <= maxCommas &&
		json.Unmarshal(answer.Body, &members) == nil && json.Unmarshal(members[member], &value) == nil {
		return value, nil
	}
	odd := &OddAnswer{Outcome: answer.Outcome(), ServerFailed: answer.Status >= http.StatusInternalServerError}
	switch status := answer.Status; {
	case status == http.StatusUnauthorized:
		return value, fault.New(fault.Invalid, "Shlink does not accept this API key.").On(FieldKey)
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		odd.fault = fault.New(fault.Invalid, "The server redirects to %.200q, where the key is not sent on. If that is the Shlink, "+
			"give its address instead.", answer.Header.Get("Location"))
	case odd.ServerFailed:
		odd.fault = fault.New(fault.Invalid, "Shlink answers %s.", odd.Outcome)
	default:
		odd.fault = fault.New(fault.Invalid, "The answer to %.200q (%s) is not one of Shlink 3.5 or later. Give the address of the server, "+
			"and not that of its web client.", "/rest/v3"+path, odd.Outcome)
	}
	return value, odd
}

// FieldKey is the input that a fault blames if the key is wrong.
const FieldKey = "key"

func (c *Client) fetch(ctx context.Context, address string) (answer safehttp.Response, err error) {
	for failures, pause := 0, time.Duration(0); ; {
		select {
		case <-ctx.Done():
			return answer, ctx.Err()
		case <-time.After(max(pause, time.Until(time.Unix(0, c.notBefore.Load())))):
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return answer, err
		}
		request.Header.Set("X-Api-Key", c.key)
		request.Header.Set("Accept", "application/json")
		switch answer, err = c.http.Do(request); {
		case ctx.Err() != nil:
			return answer, ctx.Err()
		case answer.Status == http.StatusTooManyRequests:
			if pause, err = 0, c.wait(answer); err != nil {
				return answer, err
			}
		case (err != nil || answer.Status >= http.StatusInternalServerError) && c.Patient && failures+1 < patientTries:
			failures, pause = failures+1, firstPause<<failures
		case err != nil:
			return answer, fault.New(fault.Invalid, "Shlink cannot be reached. %s.", safehttp.Explain(err))
		default:
			return answer, nil
		}
	}
}

func (c *Client) wait(refusal safehttp.Response) error {
	const unsaid = 5 * time.Second
	wait, longest := max(refusal.RetryAfter(time.Now(), unsaid), firstPause), longestWait
	c.notBefore.Store(max(c.notBefore.Load(), time.Now().Add(wait).UnixNano()))
	if c.OnWait != nil {
		c.OnWait(wait)
	}
	if !c.Patient {
		longest /= 10
	}
	if wait > longest {
		return fault.New(fault.RateLimited, "Shlink asks to be left alone for %s.", wait.Round(time.Second))
	}
	return nil
}
