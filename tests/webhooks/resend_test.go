package webhooks

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/support"
)

func TestResendingADeliveredEventKeepsItsLineInTheLog(t *testing.T) {
	t.Parallel()
	server := support.StartReceiver(t)
	_, pat := support.StartPremium(t, support.AllowPrivate)
	hook := support.AddWebhook(pat, server.URL, "link.created")
	pat.Shorten(support.SomePage)
	delivered := hook.AwaitAttempts(t, 1)
	require.Equal(t, "delivered", delivered.Status)

	server.AnswerStatus(http.StatusInternalServerError)
	pat.Do(http.MethodPost, fmt.Sprintf("%s/deliveries/%d/resend", hook.Path(), delivered.ID), nil).Expect(http.StatusAccepted)
	again := hook.AwaitAttempts(t, 1)
	require.Equal(t, []support.Delivery{again, delivered}, hook.Log())
	require.Equal(t, []string{"pending", delivered.MessageID}, []string{again.Status, again.MessageID})
	require.Equal(t, server.Messages()[0].Body, server.Messages()[1].Body)
}
