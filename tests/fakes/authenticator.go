package fakes

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"slices"
	"testing"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncbor"
	"github.com/stretchr/testify/require"
)

// Authenticator is a device with one passkey, and the browser that speaks for it. Unlike Chromium's, it can misbehave.
type Authenticator struct {
	// Origin is the page's address, as the browser reports it.
	Origin string
	// Unverified skips the check of its holder.
	Unverified bool
	// Uses is its counter, which stays 0 unless a test sets it, as that of a synced passkey does.
	Uses uint32
	// ID, Key and Handle are the passkey itself.
	ID     []byte
	Key    ed25519.PrivateKey
	Handle string

	t testing.TB
}

// NewAuthenticator returns a device that has not been registered yet.
func NewAuthenticator(t testing.TB, origin string) *Authenticator {
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	return &Authenticator{Origin: origin, t: t, ID: []byte(rand.Text()), Key: key}
}

type passkeyOptions struct {
	PublicKey struct {
		Challenge, RPID string
		RP, User        struct{ ID string }
	}
}

var encodeBytes = base64.RawURLEncoding.EncodeToString

// Create answers the options of navigator.credentials.create.
func (a *Authenticator) Create(optionsJSON string) string {
	const okp, edDSA, ed25519Curve = 1, -8, 6
	options, client := a.read(optionsJSON, "webauthn.create")
	a.Handle = options.PublicKey.User.ID
	publicKey := a.cbor(map[int]any{1: okp, 3: edDSA, -1: ed25519Curve, -2: []byte(a.Key[ed25519.SeedSize:])})
	data := slices.Concat(a.data(options.PublicKey.RP.ID, protocol.FlagAttestedCredentialData),
		make([]byte, 16), binary.BigEndian.AppendUint16(nil, uint16(len(a.ID))), a.ID, publicKey)
	attestation := a.cbor(map[string]any{"fmt": "none", "attStmt": map[string]any{}, "authData": data})
	return a.answer(map[string]string{"clientDataJSON": encodeBytes(client), "attestationObject": encodeBytes(attestation)})
}

// Get answers the options of navigator.credentials.get.
func (a *Authenticator) Get(optionsJSON string) string {
	options, client := a.read(optionsJSON, "webauthn.get")
	data, digest := a.data(options.PublicKey.RPID, 0), sha256.Sum256(client)
	return a.answer(map[string]string{
		"clientDataJSON": encodeBytes(client), "authenticatorData": encodeBytes(data), "userHandle": a.Handle,
		"signature": encodeBytes(ed25519.Sign(a.Key, slices.Concat(data, digest[:]))),
	})
}

// Forge returns a device that claims this one's passkey, and has another private key.
func (a *Authenticator) Forge() *Authenticator {
	forged := NewAuthenticator(a.t, a.Origin)
	forged.ID, forged.Handle = a.ID, a.Handle
	return forged
}

func (a *Authenticator) read(optionsJSON, ceremony string) (options passkeyOptions, clientData []byte) {
	require.NoError(a.t, json.Unmarshal([]byte(optionsJSON), &options))
	clientData, err := json.Marshal(map[string]string{"type": ceremony, "challenge": options.PublicKey.Challenge, "origin": a.Origin})
	require.NoError(a.t, err)
	return options, clientData
}

func (a *Authenticator) data(relyingParty string, flags protocol.AuthenticatorFlags) []byte {
	if flags |= protocol.FlagUserPresent; !a.Unverified {
		flags |= protocol.FlagUserVerified
	}
	digest := sha256.Sum256([]byte(relyingParty))
	return binary.BigEndian.AppendUint32(append(digest[:], byte(flags)), a.Uses)
}

func (a *Authenticator) cbor(value any) []byte {
	encoded, err := webauthncbor.Marshal(value)
	require.NoError(a.t, err)
	return encoded
}

func (a *Authenticator) answer(response map[string]string) string {
	id := encodeBytes(a.ID)
	encoded, err := json.Marshal(map[string]any{"id": id, "rawId": id, "type": "public-key", "response": response})
	require.NoError(a.t, err)
	return string(encoded)
}
