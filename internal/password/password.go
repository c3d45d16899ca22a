// Package password hashes and compares passwords, on no more than half of the processors.
package password

import (
	"runtime"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"
)

// MaxBytes is as much as bcrypt reads.
const MaxBytes = 72

// ErrTooLong is Hash's answer past MaxBytes.
var ErrTooLong = bcrypt.ErrPasswordTooLong

// hashing leaves half of the processors to other work, however many passwords arrive.
var hashing = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

func takeTurn() (done func()) {
	hashing <- struct{}{}
	return func() { <-hashing }
}

// Hash returns what to store.
func Hash(typed string) (string, error) {
	defer takeTurn()()
	hash, err := bcrypt.GenerateFromPassword(normalize(typed), bcrypt.DefaultCost)
	return string(hash), err
}

// IsHash reports whether Hash could have made a text. A costlier hash would let its author spend this server's time at will.
func IsHash(text string) bool {
	cost, err := bcrypt.Cost([]byte(text))
	return err == nil && cost <= bcrypt.DefaultCost
}

// Matches reports whether a hash is that of what was typed.
func Matches(hash, typed string) bool {
	normal := normalize(typed)
	defer takeTurn()()
	return len(normal) <= MaxBytes && bcrypt.CompareHashAndPassword([]byte(hash), normal) == nil
}

// normalize makes an accented letter the same from every keyboard.
func normalize(typed string) []byte { return norm.NFC.Bytes([]byte(typed)) }
