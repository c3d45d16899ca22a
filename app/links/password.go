package links

import (
	"errors"

	"terse/internal/fault"
	"terse/internal/password"
	"terse/internal/text"
)

// MaxPassword is in bytes.
const MaxPassword = password.MaxBytes

func parsePassword(typed, exported string) (hash string, err error) {
	if typed == "" {
		if exported != "" && (!password.IsHash(exported) || !text.IsLine(exported)) {
			return "", fault.New(fault.Invalid, "The password's hash is not one from an export.").On(FieldPassword)
		}
		return exported, nil
	}
	if !text.IsLine(typed) {
		return "", fault.New(fault.Invalid, "A password must be one line of UTF-8 text, with no control characters.").On(FieldPassword)
	}
	if hash, err = password.Hash(typed); errors.Is(err, password.ErrTooLong) {
		return "", fault.New(fault.Invalid, "A password has %d bytes at most.", MaxPassword).On(FieldPassword)
	}
	return hash, err
}
