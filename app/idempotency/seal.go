package idempotency

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"

	"terse/internal/sealed"
)

// seal hides a stored request behind the API key that sent it, of which the database has only a hash.
// Requests and answers hold what is otherwise never stored: a link's password, an invitation's token.
type seal struct{ secret []byte }

func newSeal(apiKey, idempotencyKey string) seal {
	return seal{secret: seal{secret: []byte(apiKey)}.derive(idempotencyKey)}
}

func (s seal) derive(purpose string) []byte {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

func (s seal) id() string { return hex.EncodeToString(s.derive("id")[:16]) }

// fingerprint awaits the request's body.
func (s seal) fingerprint(target string) hash.Hash {
	return hmac.New(sha256.New, s.derive("fingerprint of "+target))
}

func (s seal) close(answer Answer) ([]byte, error) {
	plain, err := json.Marshal(answer)
	if err != nil {
		return nil, err
	}
	return sealed.Close(s.derive("answer"), plain)
}

func (s seal) open(closed []byte) (answer Answer, err error) {
	plain, err := sealed.Open(s.derive("answer"), closed)
	if err == nil {
		err = json.Unmarshal(plain, &answer)
	}
	return answer, err
}
