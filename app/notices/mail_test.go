package notices_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/notices"
	"terse/tests/fakes"
)

func TestTextCannotAddHeaders(t *testing.T) {
	server := fakes.NewSMTP(t)
	sender, err := notices.NewMailer(server.URL, "Terse <terse@example.com>")
	require.NoError(t, err)
	require.NoError(t, sender.Send(t.Context(), notices.Email{
		To: "pat@example.com", Subject: "Café\r\nBcc: eve@example.com =?utf-8?q?=0A?=", Body: "one\n.\ntwo é\n",
	}))
	letter := server.Letters()[0]
	require.Equal(t, "Café Bcc: eve@example.com = ?utf-8?q?=0A?=", letter.Subject)
	require.Empty(t, letter.Header.Get("Bcc"))
	require.Contains(t, letter.Body, "one\n.\ntwo é")

	require.ErrorIs(t, sender.Send(t.Context(), notices.Email{To: "pat@example.com\r\nRCPT TO:<eve@example.com>"}), notices.ErrRejected)
	require.Zero(t, server.Tries("eve@example.com"))
}

func TestBadSettingsAreNamedWithoutThePassword(t *testing.T) {
	for _, url := range []string{
		"http://terse:secret@127.0.0.1", "smtp://terse:secret%@127.0.0.1", "smtp://terse:secret@127.0.0.1:99999", "secret",
		"smtp://terse:secret@127.0.0.1?auth=guess",
	} {
		_, err := notices.NewMailer(url, "terse@example.com")
		require.ErrorContains(t, err, "TERSE_SMTP_URL")
		require.NotContains(t, err.Error(), "secret")
	}
	_, err := notices.NewMailer("smtp://127.0.0.1:25", "terse")
	require.ErrorContains(t, err, "TERSE_MAIL_FROM")

	sender, err := notices.NewMailer(strings.Replace(fakes.NewSMTP(t).URL, fakes.SMTPPassword, "wrong", 1), "terse@example.com")
	require.NoError(t, err)
	require.ErrorContains(t, sender.Check(t.Context()), "535")
	require.ErrorIs(t, sender.Send(t.Context(), notices.Email{To: "pat@example.com"}), notices.ErrMailUnreachable)
}

func TestOnlyAReplyThatBlamesTheAddressRejectsIt(t *testing.T) {
	server := fakes.NewSMTP(t)
	sender, err := notices.NewMailer(server.URL, "terse@example.com")
	require.NoError(t, err)
	for reply, rejected := range map[string]bool{
		"550 5.1.1 <pat@example.com>: Recipient address rejected: User unknown": true,
		"553 5.1.3 The recipient address is not valid":                          true,
		"550 5.2.1 The account is disabled":                                     true,
		"550 No such user":                                                      true,
		"550 <pat@example.com>... User unknown":                                 true,
		"554 5.7.1 <pat@example.com>: Relay access denied":                      false,
		"550 5.7.54 SMTP; Unable to relay recipient in non-accepted domain":     false,
		"550 relay not permitted":                                               false,
		"553 5.7.1 Sender address rejected: not owned by user terse":            false,
		"550 5.1.0 <terse@example.com>: Sender address rejected: User unknown":  false,
		"553 5.1.8 Domain of sender address does not exist":                     false,
		"552 5.2.2 Mailbox full":                                                false,
		"450 4.1.1 User unknown":                                                false,
	} {
		server.Answer("pat@example.com", reply)
		err := sender.Send(t.Context(), notices.Email{To: "pat@example.com"})
		require.Equal(t, rejected, errors.Is(err, notices.ErrRejected), reply)
		require.ErrorContains(t, err, reply[strings.LastIndex(reply, " "):], "the operator gets the server's words")
		require.NotContains(t, err.Error(), "pat@example.com")
	}
}

func TestAnAdvertisedCRAMMD5IsNoDeadEnd(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is not read here")
	}
	secure, certificate := fakes.NewSMTPS(t)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	require.NoError(t, os.WriteFile(roots, certificate, 0o600))
	t.Setenv("SSL_CERT_FILE", roots)

	for _, server := range []*fakes.SMTP{secure, fakes.NewSMTP(t)} {
		check := func(query string) error {
			sender, err := notices.NewMailer(server.URL+query, "terse@example.com")
			require.NoError(t, err)
			return sender.Check(t.Context())
		}
		require.NoError(t, check(""))
		require.ErrorContains(t, check("?auth=CRAM-MD5"), "535")
		server.Advertise("CRAM-MD5 LOGIN")
		require.NoError(t, check(""))
		require.NoError(t, check("?auth=login"))
		require.ErrorContains(t, check("?auth=plain"), "PLAIN")
	}
}
