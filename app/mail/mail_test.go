package mail_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/mail"
	"terse/tests/fakes"
)

func TestTextCannotAddHeaders(t *testing.T) {
	server := fakes.NewSMTP(t)
	sender, err := mail.New(server.URL, "Terse <terse@example.com>")
	require.NoError(t, err)
	require.NoError(t, sender.Send(t.Context(), mail.Message{
		To: "pat@example.com", Subject: "Café\r\nBcc: eve@example.com =?utf-8?q?=0A?=", Body: "one\n.\ntwo é\n",
	}))
	letter := server.Letters()[0]
	require.Equal(t, "Café Bcc: eve@example.com = ?utf-8?q?=0A?=", letter.Subject)
	require.Empty(t, letter.Header.Get("Bcc"))
	require.Contains(t, letter.Body, "one\n.\ntwo é")

	require.ErrorIs(t, sender.Send(t.Context(), mail.Message{To: "pat@example.com\r\nRCPT TO:<eve@example.com>"}), mail.ErrRejected)
	require.Zero(t, server.Tries("eve@example.com"))
}

func TestBadSettingsAreNamedWithoutThePassword(t *testing.T) {
	for _, url := range []string{"http://terse:secret@127.0.0.1", "smtp://terse:secret%@127.0.0.1", "smtp://terse:secret@127.0.0.1:99999", "secret"} {
		_, err := mail.New(url, "terse@example.com")
		require.ErrorContains(t, err, "TERSE_SMTP_URL")
		require.NotContains(t, err.Error(), "secret")
	}
	_, err := mail.New("smtp://127.0.0.1:25", "terse")
	require.ErrorContains(t, err, "TERSE_MAIL_FROM")

	sender, err := mail.New(strings.Replace(fakes.NewSMTP(t).URL, fakes.SMTPPassword, "wrong", 1), "terse@example.com")
	require.NoError(t, err)
	require.ErrorContains(t, sender.Check(t.Context()), "535")
	require.ErrorIs(t, sender.Send(t.Context(), mail.Message{To: "pat@example.com"}), mail.ErrUnreachable)
}
