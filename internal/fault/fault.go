// Package fault is the one error type whose message is fit to show to a user.
// Any other error is logged and shown as a plain 500.
package fault

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Kind says what went wrong. Its text ends the `type` of an API problem, so it never changes.
type Kind string

// The kinds of fault.
const (
	Invalid           Kind = "invalid"
	UnsafeDestination Kind = "unsafe-destination"
	AliasTaken        Kind = "alias-taken"
	Conflict          Kind = "conflict"
	QuotaExceeded     Kind = "quota-exceeded"
	RateLimited       Kind = "rate-limited"
	CheckUnavailable  Kind = "check-unavailable"
	Unavailable       Kind = "unavailable"
	Unauthorized      Kind = "unauthorized"
	Forbidden         Kind = "forbidden"
	Blocked           Kind = "blocked"
	NotFound          Kind = "not-found"
	Gone              Kind = "gone"
	TooLarge          Kind = "too-large"
)

// Error is a refusal that names its cause and, where it can, what to do instead.
type Error struct {
	Kind    Kind
	Message string
	// Field is the API name of the input at fault, such as "long_url". Forms use the same names.
	Field string
	// Part is a form's name for the input at fault where Field is a list, such as "weight0" in "split".
	Part string
	// RetryAfter is set when waiting would help.
	RetryAfter time.Duration
	// Citations must be shown with the message.
	Citations []Citation
	// withoutReason is the Message as it was before Because.
	withoutReason string
}

// Citation is a link that credits a message's source or explains it further.
type Citation struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}

func (e *Error) Error() string { return e.Message }

// New makes a fault whose message is a whole sentence.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// On returns a copy of the fault that blames one input.
func (e *Error) On(field string) *Error {
	blamed := *e
	blamed.Field = field
	return &blamed
}

// Because returns a copy of the fault whose message ends with an admin's reason.
func (e *Error) Because(reason string) *Error {
	explained := *e
	explained.Message, explained.withoutReason = strings.TrimSuffix(e.Message, ".")+": "+reason, e.Message
	return &explained
}

// ForStranger leaves an admin's reason out of err if it is a fault, and returns any other error unchanged.
func ForStranger(err error) error {
	refusal, ok := As(err)
	if !ok || refusal.withoutReason == "" {
		return err
	}
	plain := *refusal
	plain.Message = refusal.withoutReason
	return &plain
}

// Blame attaches a field to err if it is a fault, and returns any other error unchanged.
func Blame(field string, err error) error {
	if refusal, ok := As(err); ok {
		return refusal.On(field)
	}
	return err
}

// As finds the fault in err's chain.
func As(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// Is reports whether err is a fault of the given kind.
func Is(err error, kind Kind) bool {
	refusal, ok := As(err)
	return ok && refusal.Kind == kind
}
