package safehttp

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Response is an answer whose body is cut at the client's limit.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Outcome words the status for the user, and not in the server's own words.
func (r Response) Outcome() string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)))
}

// RetryAfter is how long the server asks to be left alone, or the fallback time if it does not say.
func (r Response) RetryAfter(now time.Time, fallback time.Duration) time.Duration {
	asked := r.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if until, err := http.ParseTime(asked); err == nil {
		return until.Sub(now)
	}
	return fallback
}
