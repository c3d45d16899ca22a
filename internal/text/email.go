package text

import (
	"net/mail"
	"strings"

	"terse/internal/fault"
)

const maxEmailBytes = 254

// Email accepts a bare address. Its fault blames the field.
func Email(field, typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	address, err := mail.ParseAddress(typed)
	if err != nil || address.Address != typed || len(typed) > maxEmailBytes {
		return "", fault.New(fault.Invalid, "%.300q is not an e-mail address. Write it as name@example.com.", typed).On(field)
	}
	return typed, nil
}

// EmailKey is the form in which addresses are compared. It lowers ASCII only: Unicode would turn the Kelvin sign into someone else's k.
func EmailKey(email string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, strings.TrimSpace(email))
}
