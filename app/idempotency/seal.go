package idempotency

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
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

func (s seal) cipher() (cipher.AEAD, error) {
	block, err := aes.NewCipher(s.derive("answer"))
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (s seal) close(answer Answer) ([]byte, error) {
	box, err := s.cipher()
	if err != nil {
		return nil, err
	}
	plain, err := json.Marshal(answer)
	return box.Seal(nil, nil, plain, nil), err
}

func (s seal) open(sealed []byte) (answer Answer, err error) {
	box, err := s.cipher()
	if err != nil {
		return answer, err
	}
	plain, err := box.Open(nil, nil, sealed, nil)
	if err == nil {
		err = json.Unmarshal(plain, &answer)
	}
	return answer, err
}
