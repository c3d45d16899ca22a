// Package sealed encrypts short values that are stored for a while.
package sealed

import (
	"crypto/aes"
	"crypto/cipher"
)

func box(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Close encrypts a value under a key of 32 bytes.
func Close(key, plain []byte) ([]byte, error) {
	box, err := box(key)
	if err != nil {
		return nil, err
	}
	return box.Seal(nil, nil, plain, nil), nil
}

// Open fails unless Close wrote the value with this key.
func Open(key, closed []byte) ([]byte, error) {
	box, err := box(key)
	if err != nil {
		return nil, err
	}
	return box.Open(nil, nil, closed, nil)
}
