package admin

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

var setupSteps = []string{"mail", "sign-in", "reputation", "backups"}

func testStep(t *testing.T, console *harness.Session, step string) (outcome string, passed bool) {
	t.Helper()
	page := console.Submit(support.FormOn(t, console.Open("/admin").HTML(), "#step-"+step+" form", nil)).Expect(http.StatusOK).HTML()
	require.Equal(t, 1, page.Find(".outcome").Length())
	return page.Find("#step-" + step + " .outcome").Text(), page.Find(".outcome .success").Length() == 1
}

func TestTheChecklistSaysWhatIsLeft(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	console := app.SignIn(root)
	require.Equal(t, slices.Repeat([]string{"To do"}, 4), support.Shown(console.Open("/admin").HTML(), "#checklist .badge"))
	for _, step := range setupSteps {
		outcome, passed := testStep(t, console, step)
		require.False(t, passed, step)
		require.Contains(t, outcome, "nothing to test yet")
	}
	console.Submit("/admin/setup/nothing/test", nil).Expect(http.StatusNotFound)
}

func TestEachStepsTestUsesTheRealThing(t *testing.T) {
	t.Parallel()
	smtp, provider, google := fakes.NewSMTP(t), fakes.NewOIDC(t, fakes.Generic), fakes.NewWebRisk(t)
	folder := filepath.Join(t.TempDir(), "backups")
	// With no worker, only the test writes to the folder.
	app, root, _ := support.StartConsole(t,
		slices.Concat(support.MailFlags(smtp), provider.Flags(), google.Flags(), []string{"--backup-dir=" + folder, "--role=app"})...)
	console := app.SignIn(root)
	require.Equal(t, slices.Repeat([]string{"Configured"}, 4), support.Shown(console.Open("/admin").HTML(), "#checklist .badge"))
	for _, step := range setupSteps {
		outcome, passed := testStep(t, console, step)
		require.True(t, passed, outcome)
	}
	require.Equal(t, root.Email, support.AwaitLetter(t, smtp, 1).To)
	require.NoError(t, os.Remove(folder), "the test leaves nothing in it")

	smtp.Answer(root.Email, "554 Relay access denied")
	provider.Behave(fakes.Quirks{Down: true})
	google.Fail(1000, fakes.Outage)
	require.NoError(t, os.WriteFile(folder, nil, 0o600))
	for i, cause := range []string{"Relay access denied", "503", "503", folder} {
		outcome, passed := testStep(t, console, setupSteps[i])
		require.False(t, passed, outcome)
		require.Contains(t, outcome, cause)
	}
}
