package teams

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/webhooks"
	"terse/internal/fault"
	"terse/tests/harness"
	"terse/tests/support"
)

func TestAFormerOwnersWebhookStaysOffUntilTheHeirTurnsItOn(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t, support.AllowPrivate)
	crew, receiver := support.NewTeam(t, app, ""), support.StartReceiver(t)
	receiver.AnswerStatus(http.StatusInternalServerError)
	hook := support.AddWebhook(crew.Owner, receiver.URL, "link.created")
	other := support.AddWebhook(app.Premium("neighbour@example.com"), receiver.URL, "link.created")
	crew.Owner.Shorten(support.NumberedPage(1))
	hook.AwaitAttempts(t, 1)

	heir := crew.Editor
	support.PassOwnership(crew.Owner, heir).Expect(http.StatusNoContent)
	require.Subset(t, support.Shown(support.SignInTo(app, heir).Open("/app/links").HTML(), "#nav a"),
		[]string{"Members", "Webhooks"}, "on the free tier")
	support.PatchUser(root, heir, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	heir.Shorten(support.NumberedPage(2))
	hook.Owner = heir
	require.Len(t, hook.Log(), 1)
	require.Equal(t, "failed", hook.Log()[0].Status, "what was waiting is not sent either")
	require.Contains(t, hook.Reread().DisabledReason, "former owner")
	support.RequireToldOnce(t, heir, "You now own", "Turned off: 1 webhook", "1 link")
	require.True(t, other.Reread().Enabled)

	// These requests began before the handover, and still carry the owner's role.
	_, err := app.Server.Webhooks.Update(t.Context(), crew.Owner.Actor, hook.ID, webhooks.Patch{Enabled: new(true)})
	require.True(t, fault.Is(err, fault.Forbidden), err)
	_, err = app.Server.Webhooks.Create(t.Context(), crew.Owner.Actor, receiver.URL, []string{"link.created"})
	require.True(t, fault.Is(err, fault.Forbidden), err)

	heir.Do(http.MethodPatch, hook.Path(), harness.Fields{"enabled": true}).Expect(http.StatusOK)
	heir.Shorten(support.NumberedPage(3))
	require.Len(t, hook.Log(), 2)
}
