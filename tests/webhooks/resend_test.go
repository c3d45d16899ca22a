package tests

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestResendingADeliveredEventKeepsItsLineInTheLog(t *testing.T) {
	t.Parallel()
	server := startReceiver(t)
	_, pat := startPremium(t, allowPrivate)
	hook := addWebhook(pat, server.URL, "link.created")
	pat.Shorten(somePage)
	delivered := hook.awaitAttempts(t, 1)
	require.Equal(t, "delivered", delivered.Status)

	server.answerStatus(http.StatusInternalServerError)
	pat.Do(http.MethodPost, fmt.Sprintf("%s/deliveries/%d/resend", hook.path(), delivered.ID), nil).Expect(http.StatusAccepted)
	again := hook.awaitAttempts(t, 1)
	require.Equal(t, []delivery{again, delivered}, hook.log())
	require.Equal(t, []string{"pending", delivered.MessageID}, []string{again.Status, again.MessageID})
	require.Equal(t, server.messages()[0].body, server.messages()[1].body)
}
