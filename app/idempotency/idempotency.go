// Package idempotency lets a caller repeat a request without its work being done twice, on whichever
// node the repeat arrives.
package idempotency

import (
	"context"
	"crypto/hmac"
	"io"
	"net/http"
	"strings"
	"time"

	"terse/internal/fault"
	"terse/models"
)

const (
	// Header carries the caller's key.
	Header = "Idempotency-Key"
	// MaxKey is a key's greatest length.
	MaxKey = 255

	keptFor = 24 * time.Hour
	// A request that has no answer after lostAfter will never get one: its node died.
	lostAfter  = 5 * time.Minute
	pruneBatch = 1000
)

var (
	errRunning = &fault.Error{
		Kind: fault.Conflict, Message: "A request with this Idempotency-Key is still running. Try again in a moment.", RetryAfter: time.Second,
	}
	errLost = fault.New(fault.Conflict,
		"The request with this Idempotency-Key was cut off, and may or may not have taken effect. Check, and then use a new key.")
	errMismatch = fault.New(fault.Invalid,
		"This Idempotency-Key was used for a request with another method, address or body. Use a new key for each request.").On(Header)
	errUnread = fault.New(fault.Invalid,
		"The body was cut short or is too large, so it cannot be compared with the first one sent with this Idempotency-Key.")
	errBadKey = fault.New(fault.Invalid,
		"An Idempotency-Key has 1 to %d printable ASCII characters. A UUID makes a good one.", MaxKey).On(Header)
)

// Service remembers requests and their answers.
type Service struct {
	db *models.DB
}

// New returns the service.
func New(db *models.DB) *Service {
	return &Service{db: db}
}

// Request is one that came with a key.
type Request struct {
	// APIKeyID and Secret are those of the API key that sent it. Each has Keys of its own.
	APIKeyID int64
	Secret   string
	Key      string
	// Target is the method, path and query.
	Target string
	Body   io.Reader
}

// Answer is what a repeat gets again.
type Answer struct {
	Status int
	Header map[string][]string
	Body   []byte
	// Transient marks an answer that asks the caller to come back. It is not kept, so the repeat runs.
	Transient bool `json:"-"`
	Replayed  bool `json:"-"`
}

// Do runs work on the request's body, unless an earlier request with the same key has. It holds no body in memory.
// If the work was done and its answer could not be kept, Do returns both the answer and the error.
func (s *Service) Do(ctx context.Context, request Request, work func(body io.Reader) Answer) (Answer, error) {
	key, err := parseKey(request.Key)
	if err != nil {
		return Answer{}, err
	}
	seal := newSeal(request.Secret, key)
	record := models.IdempotentRequest{ID: seal.id(), APIKeyID: request.APIKeyID, CreatedAt: s.db.Now()}
	first, err := s.claim(ctx, &record)
	if err != nil {
		return Answer{}, err
	}
	fingerprint := seal.fingerprint(request.Target)
	if !first {
		if record.Answer == nil {
			return Answer{}, s.unanswered(record)
		}
		if _, err := io.Copy(fingerprint, request.Body); err != nil {
			return Answer{}, errUnread
		}
		if !hmac.Equal(fingerprint.Sum(nil), record.Fingerprint) {
			return Answer{}, errMismatch
		}
		answer, err := seal.open(record.Answer)
		answer.Replayed = true
		return answer, err
	}

	answer := work(io.TeeReader(request.Body, fingerprint))
	_, err = io.Copy(fingerprint, request.Body)
	// Work that was done stays recorded even if the rest of its body never came.
	refusedUnread := err != nil && answer.Status >= http.StatusBadRequest
	return answer, s.db.Write(ctx, func(tx *models.Tx) error {
		if answer.Transient || refusedUnread {
			return tx.Delete(&record).Error
		}
		sealed, err := seal.close(answer)
		if err != nil {
			return err
		}
		return tx.Model(&record).Updates(map[string]any{"fingerprint": fingerprint.Sum(nil), "answer": sealed}).Error
	})
}

// parseKey takes a key in quotes, as the IETF's draft has it, or bare, as most clients send it.
func parseKey(header string) (string, error) {
	key := strings.Trim(header, `"`)
	if key == "" || len(key) > MaxKey || strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", errBadKey
	}
	return key, nil
}

// claim stores the record, which only one request can do. For any other, it reads the one that is there.
func (s *Service) claim(ctx context.Context, record *models.IdempotentRequest) (first bool, err error) {
	err = s.db.Write(ctx, func(tx *models.Tx) error {
		claimed := tx.Exec(`INSERT INTO idempotent_requests (id, api_key_id, created_at) VALUES (?, ?, ?)
			ON CONFLICT (id) DO UPDATE SET fingerprint = NULL, answer = NULL, created_at = excluded.created_at
			WHERE idempotent_requests.created_at <= ?`,
			record.ID, record.APIKeyID, record.CreatedAt, record.CreatedAt.Add(-keptFor))
		if first = claimed.RowsAffected == 1; claimed.Error != nil || first {
			return claimed.Error
		}
		return tx.Take(record).Error
	})
	return first, err
}

// unanswered never lets a repeat take over, because the first request may have done its work and then died.
func (s *Service) unanswered(record models.IdempotentRequest) error {
	if s.db.Now().Sub(record.CreatedAt) < lostAfter {
		return errRunning
	}
	return errLost
}

// Prune forgets old requests, in short transactions.
func (s *Service) Prune(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = s.db.Write(ctx, func(tx *models.Tx) error {
			cutoff := s.db.Now().Add(-keptFor)
			// The outer condition spares a row whose key has just been used anew.
			pruned := tx.Exec(`DELETE FROM idempotent_requests WHERE created_at <= ? AND id IN
				(SELECT id FROM idempotent_requests WHERE created_at <= ? LIMIT ?)`, cutoff, cutoff, pruneBatch)
			more = pruned.RowsAffected == pruneBatch
			return pruned.Error
		})
	}
	return err
}
