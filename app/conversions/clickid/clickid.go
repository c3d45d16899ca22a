// Package clickid makes and reads the signed ids that a link can add to its destination. An id says nothing of the visitor.
package clickid

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"time"

	"terse/models"
)

// Parameter is the name under which a destination gets the id.
const Parameter = "terse_id"

// An id is the link (8 bytes), the time in milliseconds (8), the nonce (4), and the start of their HMAC-SHA-256.
const (
	bodyBytes      = 8 + 8 + 4
	signatureBytes = 13
)

// ID is enough to find a click, without any record having been made for it.
type ID struct {
	LinkID int64
	At     time.Time
	// Nonce tells apart a link's clicks in one millisecond. It is never 0.
	Nonce int32
}

// New returns an id for a click.
func New(linkID int64, at time.Time) ID {
	return ID{LinkID: linkID, At: at, Nonce: 1 + rand.Int32N(math.MaxInt32)}
}

// Signer holds the installation's key.
type Signer struct{ key []byte }

// Open reads the key, and makes it on first use.
func Open(ctx context.Context, db *models.DB) (*Signer, error) {
	key, err := db.Secret(ctx, "click ids")
	return &Signer{key: key}, err
}

// Sign writes an id as text that needs no escaping in a query.
func (s *Signer) Sign(id ID) string {
	body := binary.BigEndian.AppendUint64(make([]byte, 0, bodyBytes+sha256.Size), uint64(id.LinkID))
	body = binary.BigEndian.AppendUint64(body, uint64(id.At.UnixMilli()))
	body = binary.BigEndian.AppendUint32(body, uint32(id.Nonce))
	signature := hmac.New(sha256.New, s.key)
	signature.Write(body)
	return base64.RawURLEncoding.EncodeToString(signature.Sum(body)[:bodyBytes+signatureBytes])
}

// Read returns the id in a text that Sign wrote.
func (s *Signer) Read(text string) (id ID, genuine bool) {
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(data) != bodyBytes+signatureBytes {
		return id, false
	}
	id = ID{
		LinkID: int64(binary.BigEndian.Uint64(data)), At: time.UnixMilli(int64(binary.BigEndian.Uint64(data[8:]))).UTC(),
		Nonce: int32(binary.BigEndian.Uint32(data[16:])),
	}
	return id, hmac.Equal([]byte(s.Sign(id)), []byte(text))
}
