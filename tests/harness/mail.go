package harness

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/programs"
)

// MailServer is a real SMTP server, and the mailboxes of everyone whom it takes mail for.
type MailServer struct {
	*programs.SMTP
	t testing.TB
}

// Mail is a message as a mail program reads it.
type Mail struct {
	From, Subject string
	// Parts has the decoded content of each media type.
	Parts map[string]string
}

// StartMailServer runs a server that lasts as long as the test.
func StartMailServer(t testing.TB) *MailServer {
	t.Helper()
	Need(t, "aiosmtpd", "aiosmtpd")
	server, err := programs.StartSMTP(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(server.Kill)
	return &MailServer{SMTP: server, t: t}
}

// Environment is the settings that send mail through the server.
func (s *MailServer) Environment() []string {
	return []string{"TERSE_SMTP_URL=" + s.URL, "TERSE_MAIL_FROM=Terse <links@example.com>"}
}

// Take waits for a message to an address, and removes it from the mailbox.
func (s *MailServer) Take(address string) (taken Mail) {
	s.t.Helper()
	Eventually(s.t, true, func() bool {
		files, err := filepath.Glob(filepath.Join(s.Inbox, "*"))
		require.NoError(s.t, err)
		for _, file := range files {
			raw, err := os.ReadFile(file)
			require.NoError(s.t, err)
			message, err := mail.ReadMessage(bytes.NewReader(raw))
			require.NoError(s.t, err)
			if message.Header.Get("X-RcptTo") == address {
				taken = s.read(message)
				require.NoError(s.t, os.Remove(file))
				return true
			}
		}
		return false
	})
	return taken
}

func (s *MailServer) read(message *mail.Message) Mail {
	s.t.Helper()
	from, err := mail.ParseAddress(message.Header.Get("From"))
	require.NoError(s.t, err)
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	require.NoError(s.t, err)
	read := Mail{From: from.Name, Subject: subject, Parts: map[string]string{}}
	require.NoError(s.t, read.addParts(textproto.MIMEHeader(message.Header), message.Body))
	return read
}

func (m Mail) addParts(header textproto.MIMEHeader, body io.Reader) error {
	mediaType, parameters, err := mime.ParseMediaType(header.Get("Content-Type"))
	if err != nil {
		return err
	}
	if strings.HasPrefix(mediaType, "multipart/") {
		for parts := multipart.NewReader(body, parameters["boundary"]); ; {
			part, err := parts.NextRawPart()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if err := m.addParts(part.Header, part); err != nil {
				return err
			}
		}
	}
	decoded := io.Reader(quotedprintable.NewReader(body))
	if header.Get("Content-Transfer-Encoding") == "base64" {
		decoded = base64.NewDecoder(base64.StdEncoding, body)
	}
	content, err := io.ReadAll(decoded)
	m.Parts[mediaType] = string(content)
	return err
}

// Text is the plain part.
func (m Mail) Text() string { return m.Parts["text/plain"] }

// LinkIn is the first URL in a message's text, or empty.
func LinkIn(text string) string { return regexp.MustCompile(`https?://\S+`).FindString(text) }
