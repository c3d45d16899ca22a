package fakes

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// SMTPPassword is the password of the fake's one user, terse.
const SMTPPassword = "smtp-secret"

// Letter is a message that the fake has taken, with its subject and body decoded.
type Letter struct {
	To, Subject, Body string
	Header            mail.Header
}

// SMTP is a mail server on loopback that wants AUTH PLAIN.
type SMTP struct {
	// URL has the user and password.
	URL string

	mu      sync.Mutex
	replies map[string]string
	tries   map[string]int
	letters []Letter
}

// NewSMTP serves until the test ends.
func NewSMTP(t testing.TB) *SMTP {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	s := &SMTP{URL: "smtp://terse:" + SMTPPassword + "@" + listener.Addr().String(), replies: map[string]string{}, tries: map[string]int{}}
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			go s.converse(textproto.NewConn(connection))
		}
	}()
	return s
}

// Answer sets the reply to RCPT for an address, such as "450 Try later".
func (s *SMTP) Answer(address, reply string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies[address] = reply
}

// Tries counts the times that an address was offered.
func (s *SMTP) Tries(address string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tries[address]
}

// Letters lists what has been taken, in order.
func (s *SMTP) Letters() []Letter {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.letters)
}

func (s *SMTP) converse(c *textproto.Conn) {
	defer c.Close()
	var to string
	signedIn := false
	for reply := "220 fake ESMTP"; c.PrintfLine("%s", reply) == nil; {
		line, err := c.ReadLine()
		if err != nil {
			return
		}
		switch verb, rest, _ := strings.Cut(line, " "); {
		case verb == "EHLO":
			reply = "250-fake\r\n250 AUTH PLAIN"
		case verb == "AUTH" && rest == "PLAIN "+base64.StdEncoding.EncodeToString([]byte("\x00terse\x00"+SMTPPassword)):
			reply, signedIn = "235 Welcome", true
		case verb == "AUTH":
			reply = "535 Wrong password"
		case verb == "QUIT":
			reply = "221 Bye"
		case !signedIn:
			reply = "530 Authentication required"
		case verb == "RCPT":
			to = strings.Trim(strings.TrimPrefix(rest, "TO:"), "<>")
			reply = s.offer(to)
		case verb == "DATA":
			reply = s.take(c, to)
		default:
			reply = "250 OK"
		}
	}
}

func (s *SMTP) offer(address string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tries[address]++
	if reply, set := s.replies[address]; set {
		return reply
	}
	return "250 OK"
}

func (s *SMTP) take(c *textproto.Conn, to string) string {
	_ = c.PrintfLine("354 Go on") // The read fails too.
	raw, _ := c.ReadDotBytes()
	message, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return "554 Unreadable"
	}
	subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	body, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.letters = append(s.letters, Letter{To: to, Subject: subject, Body: string(body), Header: message.Header})
	return "250 Queued"
}
