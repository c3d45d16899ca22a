package tests

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/fault"
	"terse/app/webhooks"
	"terse/tests/harness"
)

func TestAFormerOwnersWebhookStaysOffUntilTheHeirTurnsItOn(t *testing.T) {
	t.Parallel()
	app, root, _ := startConsole(t, allowPrivate)
	crew, receiver := newTeam(t, app, ""), startReceiver(t)
	receiver.answerStatus(http.StatusInternalServerError)
	hook := addWebhook(crew.owner, receiver.URL, "link.created")
	other := addWebhook(app.Premium("neighbour@example.com"), receiver.URL, "link.created")
	crew.owner.Shorten(numberedPage(1))
	hook.awaitAttempts(t, 1)

	heir := crew.editor
	passOwnership(crew.owner, heir).Expect(http.StatusNoContent)
	require.Subset(t, shown(signInTo(app, heir).Open("/app/links").HTML(), "#nav a"), []string{"Members", "Webhooks"}, "on the free tier")
	patchUser(root, heir, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	heir.Shorten(numberedPage(2))
	hook.owner = heir
	require.Len(t, hook.log(), 1)
	require.Equal(t, "failed", hook.log()[0].Status, "what was waiting is not sent either")
	require.Contains(t, hook.reread().DisabledReason, "former owner")
	requireToldOnce(t, heir, "You now own", "Turned off: 1 webhook", "1 link")
	require.True(t, other.reread().Enabled)

	// These requests began before the handover, and still carry the owner's role.
	_, err := app.Server.Webhooks.Update(t.Context(), crew.owner.Actor, hook.ID, webhooks.Patch{Enabled: new(true)})
	require.True(t, fault.Is(err, fault.Forbidden), err)
	_, err = app.Server.Webhooks.Create(t.Context(), crew.owner.Actor, receiver.URL, []string{"link.created"})
	require.True(t, fault.Is(err, fault.Forbidden), err)

	heir.Do(http.MethodPatch, hook.path(), harness.Fields{"enabled": true}).Expect(http.StatusOK)
	heir.Shorten(numberedPage(3))
	require.Len(t, hook.log(), 2)
}
