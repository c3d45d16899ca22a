// Package mail sends plain-text e-mail through the operator's SMTP server.
package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"terse/app/plain"
)

const timeout = 10 * time.Second

// A failure that is neither of these is about one message, and may pass.
var (
	ErrUnreachable = errors.New("the SMTP server cannot be used")
	ErrRejected    = errors.New("the recipient was rejected")
)

// Message is an e-mail to one person. Its subject and body may hold any text.
type Message struct{ To, Subject, Body string }

// Sender sends from one address.
type Sender struct {
	client *gomail.Client
	from   *mail.Address
}

// New reads the settings, and does not connect. Its errors never quote the URL, which holds a password.
func New(serverURL, from string) (*Sender, error) {
	address, err := mail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("TERSE_MAIL_FROM must be an e-mail address, such as Terse <terse@example.com>, not %q", from)
	}
	server, err := url.Parse(serverURL)
	if err != nil || server.Hostname() == "" || (server.Scheme != "smtp" && server.Scheme != "smtps") {
		return nil, errors.New("TERSE_SMTP_URL must read smtp://user:password@host:port or smtps://…, with any odd characters percent-encoded")
	}
	client, err := gomail.NewClient(server.Hostname(), options(server)...)
	if err != nil {
		return nil, fmt.Errorf("TERSE_SMTP_URL: %w", err)
	}
	return &Sender{client: client, from: address}, nil
}

func options(server *url.URL) []gomail.Option {
	options := []gomail.Option{gomail.WithTimeout(timeout)}
	port, auth := "587", gomail.SMTPAuthAutoDiscover
	address, _ := netip.ParseAddr(server.Hostname())
	switch {
	case server.Scheme == "smtps":
		port, options = "465", append(options, gomail.WithSSL())
	case server.Hostname() == "localhost" || address.IsLoopback():
		// A relay on the same machine seldom has a certificate for that name. Any other host must offer STARTTLS.
		auth, options = gomail.SMTPAuthPlainNoEnc, append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if server.User != nil {
		password, _ := server.User.Password()
		options = append(options, gomail.WithSMTPAuth(auth), gomail.WithUsername(server.User.Username()), gomail.WithPassword(password))
	}
	number, _ := strconv.Atoi(cmp.Or(server.Port(), port)) // WithPort refuses one that is out of range.
	return append(options, gomail.WithPort(number))
}

// Check connects and signs in, and sends nothing.
func (s *Sender) Check(ctx context.Context) error {
	connection, err := s.client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return err
	}
	return s.client.CloseWithSMTPClient(connection)
}

// Send returns nil once the server has taken the message.
func (s *Sender) Send(ctx context.Context, message Message) error {
	letter := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	letter.FromMailAddress(s.from)
	if err := letter.To(message.To); err != nil {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	letter.Subject(oneLine(message.Subject))
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(gomail.TypeTextPlain, message.Body)

	connection, err := s.client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer connection.Close()
	err = s.client.SendWithSMTPClient(connection, letter)
	_ = s.client.CloseWithSMTPClient(connection) // A failed goodbye must not have the message sent twice.
	failure, explained := errors.AsType[*gomail.SendError](err)
	switch {
	case letter.IsDelivered():
		return nil
	case explained && failure.Reason == gomail.ErrSMTPRcptTo && failure.ErrorCode() >= 550:
		return fmt.Errorf("%w with code %d", ErrRejected, failure.ErrorCode())
	}
	return err
}

// oneLine also breaks up "=?", which a mail program would read as the start of encoded text.
func oneLine(text string) string {
	return strings.ReplaceAll(plain.Flatten(text), "=?", "= ?")
}
