package notices

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"terse/app/site"
	"terse/internal/text"
)

const timeout = 10 * time.Second

// A failure that is neither of these is about one message, and may pass.
var (
	ErrMailUnreachable = errors.New("the SMTP server cannot be used")
	ErrRejected        = errors.New("the recipient was rejected")
)

// mechanisms starts with those that send the password, since servers that store only its hash often advertise the
// others and then refuse them. Every connection is encrypted or on loopback, so they need no check of their own.
var mechanisms = []gomail.SMTPAuthType{
	gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc, gomail.SMTPAuthSCRAMSHA256PLUS, gomail.SMTPAuthSCRAMSHA256,
	gomail.SMTPAuthSCRAMSHA1PLUS, gomail.SMTPAuthSCRAMSHA1, gomail.SMTPAuthNTLM, gomail.SMTPAuthCramMD5,
}

// A reply's code is the same for an unknown mailbox as for a refusal to relay, or of the sender.
// The enhanced status (RFC 3463) tells them apart, and without one only the words do.
var (
	badMailboxStatuses = []string{"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
	badMailboxWords    = regexp.MustCompile(`(?i)no such (user|mailbox|recipient)|unknown (user|recipient)|(user|recipient) unknown`)
)

// Email is an e-mail to one person. Its subject and body may hold any text.
type Email struct {
	To, Subject, Body string
	// Button, if set, is a line of the Body that HTML draws as a button.
	Button Button
	// Unsubscribe, if set, is a URL to which a mail program can post to stop such messages (RFC 8058).
	Unsubscribe string
	// A Letterhead sets these. Sender is a name for an address that has none of its own, and Logo is a PNG that the HTML shows.
	Sender, HTML string
	Logo         []byte
}

// Button is what a message asks its reader to open.
type Button struct{ Label, URL string }

// LogoID is the content id by which a message's HTML finds its logo.
const LogoID = "logo.png"

// Mailer sends from one address.
type Mailer struct {
	client *gomail.Client
	from   *mail.Address
}

// NewMailer reads the settings, and does not connect. Its errors never quote the URL, which holds a password.
func NewMailer(serverURL, from string) (*Mailer, error) {
	address, err := mail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("TERSE_MAIL_FROM must be an e-mail address, such as Terse <terse@example.com>, not %q", from)
	}
	server, err := url.Parse(serverURL)
	if err != nil || server.Hostname() == "" || (server.Scheme != "smtp" && server.Scheme != "smtps") {
		return nil, errors.New("TERSE_SMTP_URL must read smtp://user:password@host:port or smtps://…, with any odd characters percent-encoded")
	}
	chosen, err := options(server)
	if err != nil {
		return nil, fmt.Errorf("TERSE_SMTP_URL: %w", err)
	}
	client, err := gomail.NewClient(server.Hostname(), chosen...)
	if err != nil {
		return nil, fmt.Errorf("TERSE_SMTP_URL: %w", err)
	}
	return &Mailer{client: client, from: address}, nil
}

func options(server *url.URL) ([]gomail.Option, error) {
	options := []gomail.Option{gomail.WithTimeout(timeout)}
	port := "587"
	address, _ := netip.ParseAddr(server.Hostname())
	switch {
	case server.Scheme == "smtps":
		port, options = "465", append(options, gomail.WithSSL())
	case server.Hostname() == "localhost" || address.IsLoopback():
		// A relay on the same machine seldom has a certificate for that name. Any other host must offer STARTTLS.
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if server.User != nil {
		auth, err := authOption(server.Query().Get("auth"))
		if err != nil {
			return nil, err
		}
		password, _ := server.User.Password()
		options = append(options, auth, gomail.WithUsername(server.User.Username()), gomail.WithPassword(password))
	}
	number, _ := strconv.Atoi(cmp.Or(server.Port(), port)) // WithPort refuses one that is out of range.
	return append(options, gomail.WithPort(number)), nil
}

// authOption signs in by the mechanism of that name or, with none, by the first that the server offers.
func authOption(wanted string) (gomail.Option, error) {
	if wanted == "" {
		return gomail.WithOpportunisticSMTPAuth(mechanisms...), nil
	}
	var names []string
	for _, mechanism := range mechanisms {
		name := strings.ToLower(strings.TrimSuffix(string(mechanism), "-NOENC"))
		if strings.EqualFold(name, wanted) {
			return gomail.WithSMTPAuth(mechanism), nil
		}
		names = append(names, name)
	}
	return nil, fmt.Errorf("auth must be one of %s", strings.Join(names, ", "))
}

// Check connects and signs in, and sends nothing.
func (s *Mailer) Check(ctx context.Context) error {
	connection, err := s.client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return err
	}
	return s.client.CloseWithSMTPClient(connection)
}

// Send returns nil once the server has taken the message.
func (s *Mailer) Send(ctx context.Context, message Email) error {
	letter, err := s.compose(message)
	if err != nil {
		return err
	}
	connection, err := s.client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrMailUnreachable, err)
	}
	defer connection.Close()
	err = s.client.SendWithSMTPClient(connection, letter)
	_ = s.client.CloseWithSMTPClient(connection) // A failed goodbye must not have the message sent twice.
	if letter.IsDelivered() {
		return nil
	}
	// The server's words go to the log, and the address does not.
	words := strings.ReplaceAll(err.Error(), message.To, "…")
	if blamesRecipient(err) {
		return fmt.Errorf("%w: %s", ErrRejected, words)
	}
	return errors.New(words)
}

func (s *Mailer) compose(message Email) (*gomail.Msg, error) {
	letter, from := gomail.NewMsg(gomail.WithNoDefaultUserAgent()), *s.from
	if message.Sender != "" && (from.Name == "" || from.Name == site.DefaultName) {
		from.Name = oneLine(message.Sender)
	}
	letter.FromMailAddress(&from)
	if err := letter.To(message.To); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRejected, err)
	}
	letter.Subject(oneLine(message.Subject))
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	if message.Unsubscribe != "" {
		letter.SetListUnsubscribe(message.Unsubscribe)
		letter.SetListUnsubscribePost()
	}
	letter.SetBodyString(gomail.TypeTextPlain, message.Body)
	if message.HTML != "" {
		letter.AddAlternativeString(gomail.TypeTextHTML, message.HTML)
	}
	if len(message.Logo) == 0 {
		return letter, nil
	}
	return letter, letter.EmbedReader(LogoID, bytes.NewReader(message.Logo))
}

func blamesRecipient(err error) bool {
	failure, explained := errors.AsType[*gomail.SendError](err)
	if !explained || failure.Reason != gomail.ErrSMTPRcptTo || failure.IsTemp() {
		return false
	}
	if status := failure.EnhancedStatusCode(); status != "" {
		return slices.Contains(badMailboxStatuses, status)
	}
	return badMailboxWords.MatchString(failure.Error())
}

// oneLine also breaks up "=?", which a mail program would read as the start of encoded text.
func oneLine(value string) string {
	return strings.ReplaceAll(text.Flatten(value), "=?", "= ?")
}
