package page

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"terse/internal/fault"
	"terse/models"
	"terse/paths"
)

// Failure is an error in the words that a caller gets. Kind and Field are set only for a fault.
type Failure struct {
	Status    int
	Kind      fault.Kind
	Message   string
	Field     string
	Citations []fault.Citation
}

// Type is the failure's type as an RFC 9457 problem.
func (f Failure) Type(baseURL string) string {
	return baseURL + paths.Problems + cmp.Or(string(f.Kind), strings.ReplaceAll(strings.ToLower(http.StatusText(f.Status)), " ", "-"))
}

// Detail is the message with its citations, as plain text.
func (f Failure) Detail() string {
	detail := f.Message
	for _, citation := range f.Citations {
		detail += " " + citation.Text + " (" + citation.URL + ")."
	}
	return detail
}

var (
	errDatabaseAway = &fault.Error{
		Kind: fault.Unavailable, Message: "The database cannot be reached just now. Try again in a moment.", RetryAfter: time.Second,
	}
	errNoRoom = &fault.Error{
		Kind: fault.Unavailable, Message: "The service has run out of storage, so this was not saved. Try again later.", RetryAfter: time.Minute,
	}
)

// FailureOf words a fault.
func FailureOf(refusal *fault.Error) Failure {
	return Failure{
		Status: Status(refusal.Kind), Kind: refusal.Kind, Message: refusal.Message, Field: refusal.Field, Citations: refusal.Citations,
	}
}

// Explain sets the headers that go with an error, and logs one that is not the caller's to see.
func Explain(c echo.Context, err error, log *slog.Logger) Failure {
	requestID := c.Response().Header().Get(echo.HeaderXRequestID)
	if models.Full(err) {
		log.Error("there is no room to write", "route", c.Path(), "error", err)
		err = errNoRoom
	} else if models.Away(err) {
		if requestID != "" { // A visit has none. An outage would fill the log with those.
			log.Error("the database could not serve a request", "route", c.Path(), "error", err, "request_id", requestID)
		}
		err = errDatabaseAway
	}
	if refusal, ok := fault.As(err); ok {
		Refuse(c, refusal)
		return FailureOf(refusal)
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok && routing.Code < http.StatusInternalServerError {
		return Failure{Status: routing.Code, Message: fmt.Sprint(routing.Message)}
	}
	if c.Request().Context().Err() == nil {
		log.Error("a request failed", "route", c.Path(), "error", err, "request_id", requestID)
	}
	return Failure{Status: http.StatusInternalServerError, Message: "Something went wrong on our side. Try again in a moment."}
}

// Refuse sets the headers that go with a fault, and returns its status.
func Refuse(c echo.Context, refusal *fault.Error) int {
	if refusal.RetryAfter > 0 {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
	}
	return Status(refusal.Kind)
}

// Status is the HTTP status of a kind of fault.
func Status(kind fault.Kind) int {
	switch kind {
	case fault.Invalid, fault.UnsafeDestination:
		return http.StatusUnprocessableEntity
	case fault.AliasTaken, fault.Conflict:
		return http.StatusConflict
	case fault.QuotaExceeded, fault.Forbidden, fault.Blocked:
		return http.StatusForbidden
	case fault.RateLimited:
		return http.StatusTooManyRequests
	case fault.CheckUnavailable, fault.Unavailable:
		return http.StatusServiceUnavailable
	case fault.Unauthorized:
		return http.StatusUnauthorized
	case fault.NotFound:
		return http.StatusNotFound
	case fault.Gone:
		return http.StatusGone
	case fault.TooLarge:
		return http.StatusRequestEntityTooLarge
	default:
		return http.StatusInternalServerError
	}
}
