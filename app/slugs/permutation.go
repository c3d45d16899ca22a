package slugs

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
)

const (
	alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base     = uint64(len(alphabet))
	// MaxCodeLength is the longest code whose number fits a counter.
	MaxCodeLength = 10
	rounds        = 8
)

// Permutation turns 0, 1, 2 … into codes that look random and never repeat. Codes are not secrets.
type Permutation struct{ cipher cipher.Block }

// NewPermutation takes a 32-byte key, which must never change.
func NewPermutation(key []byte) (Permutation, error) {
	block, err := aes.NewCipher(key)
	return Permutation{cipher: block}, err
}

// CodeSpace is the number of codes of a length.
func CodeSpace(length int) uint64 {
	space := uint64(1)
	for range length {
		space *= base
	}
	return space
}

// Code returns the nth code of a length, for n below CodeSpace(length).
//
// It is a Feistel network over the two halves of the code. Each round adds to one half a function
// of the other, which can be undone, so the whole is one-to-one.
func (p Permutation) Code(length int, n uint64) string {
	leftSpace, rightSpace := CodeSpace(length/2), CodeSpace(length-length/2)
	left, right := n/rightSpace, n%rightSpace
	for round := byte(0); round < rounds; round += 2 {
		left = (left + p.scramble(length, round, right)%leftSpace) % leftSpace
		right = (right + p.scramble(length, round+1, left)%rightSpace) % rightSpace
	}
	n = left*rightSpace + right

	code := make([]byte, length)
	for i := length - 1; i >= 0; i-- {
		code[i], n = alphabet[n%base], n/base
	}
	return string(code)
}

func (p Permutation) scramble(length int, round byte, half uint64) uint64 {
	block := [aes.BlockSize]byte{0: byte(length), 1: round}
	binary.BigEndian.PutUint64(block[8:], half)
	p.cipher.Encrypt(block[:], block[:])
	return binary.BigEndian.Uint64(block[:])
}
