package links

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"

	"terse/app/fault"
	"terse/app/plain"
	"terse/models"
)

// MaxPassword is in bytes, and is as much as bcrypt reads.
const MaxPassword = 72

// hashing leaves half of the processors to visits, however many passwords arrive.
var hashing = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))

func takeHashingTurn() (done func()) {
	hashing <- struct{}{}
	return func() { <-hashing }
}

func parsePassword(typed, exported string) (hash string, err error) {
	if typed == "" {
		// A costlier hash would let its author spend this server's time at will.
		if cost, err := bcrypt.Cost([]byte(exported)); exported != "" && (err != nil || cost > bcrypt.DefaultCost || !plain.IsLine(exported)) {
			return "", fault.New(fault.Invalid, "The password's hash is not one that Terse made.").On(FieldPassword)
		}
		return exported, nil
	}
	if !plain.IsLine(typed) {
		return "", fault.New(fault.Invalid, "A password must be one line of UTF-8 text, with no control characters.").On(FieldPassword)
	}
	defer takeHashingTurn()()
	hashed, err := bcrypt.GenerateFromPassword(passwordBytes(typed), bcrypt.DefaultCost)
	if errors.Is(err, bcrypt.ErrPasswordTooLong) {
		return "", fault.New(fault.Invalid, "A password has %d bytes at most.", MaxPassword).On(FieldPassword)
	}
	return string(hashed), err
}

// passwordBytes makes an accented letter the same from every keyboard.
func passwordBytes(typed string) []byte { return norm.NFC.Bytes([]byte(typed)) }

// Unlocks reports whether a password is the link's. The hash is in no cache, so this asks the database.
func (s *Service) Unlocks(ctx context.Context, linkID int64, password string) (bool, error) {
	var link models.Link
	if err := s.DB.Read(ctx).Select("control").Where("id = ?", linkID).Find(&link).Error; err != nil {
		return false, err
	}
	typed := passwordBytes(password)
	defer takeHashingTurn()()
	return len(typed) <= MaxPassword && bcrypt.CompareHashAndPassword([]byte(link.Controls().PasswordHash), typed) == nil, nil
}
