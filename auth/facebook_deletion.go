package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"strings"
	"unicode"

	"terse/internal/fault"
)

// DeletionRequest is Facebook asking, for one of its users, that their data be deleted.
type DeletionRequest struct {
	Subject string
	// Code is the same whenever this request is repeated, and cannot be guessed without it.
	Code string
}

// ReadDeletionRequest checks a signed_request, which is "signature.payload".
func ReadDeletionRequest(signed, appSecret string) (DeletionRequest, error) {
	encodedSignature, encodedPayload, whole := strings.Cut(signed, ".")
	signature, err := decodeBase64URL(encodedSignature)
	if !whole || err != nil {
		return DeletionRequest{}, fault.New(fault.Invalid, "The signed_request must be a signature and a payload in base64url, joined by a dot.")
	}
	expected := hmac.New(sha256.New, []byte(appSecret))
	expected.Write([]byte(encodedPayload))
	if appSecret == "" || !hmac.Equal(signature, expected.Sum(nil)) {
		return DeletionRequest{}, fault.New(fault.Forbidden, "The signed_request was not signed with this app’s secret.")
	}
	var payload struct {
		Algorithm string `json:"algorithm"`
		UserID    string `json:"user_id"`
	}
	decoded, err := decodeBase64URL(encodedPayload)
	if err != nil || json.Unmarshal(decoded, &payload) != nil || !strings.EqualFold(payload.Algorithm, "HMAC-SHA256") ||
		payload.UserID == "" || strings.ContainsFunc(payload.UserID, unicode.IsControl) {
		return DeletionRequest{}, fault.New(fault.Invalid, "The payload must be JSON with the algorithm HMAC-SHA256 and a user_id.")
	}
	digest := sha256.Sum256(signature)
	return DeletionRequest{Subject: payload.UserID, Code: hex.EncodeToString(digest[:16])}, nil
}

func decodeBase64URL(text string) ([]byte, error) {
	return base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
}
