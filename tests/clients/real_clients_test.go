package clients

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/programs"
)

// clientsSetting names the node_modules that holds other projects' clients, which are not Go's to fetch.
const clientsSetting = "NPM_CLIENTS"

// workbench is a folder with the scripts of testdata, which find the clients, a running binary and a key.
type workbench struct {
	t     *testing.T
	dir   string
	terse *harness.Process
	user  *harness.User
}

func newWorkbench(t *testing.T, needed string) workbench {
	t.Helper()
	harness.Need(t, "Node.js", "node")
	modules := os.Getenv(clientsSetting)
	if _, err := os.Stat(filepath.Join(modules, needed)); modules == "" || err != nil {
		harness.Missing(t, needed+" ("+clientsSetting+")")
	}
	w := workbench{t: t, dir: t.TempDir(), terse: harness.Install(t).Serve()}
	w.user = w.terse.User("pat@example.com", "--tier=premium")
	require.NoError(t, os.CopyFS(w.dir, os.DirFS("testdata")))
	require.NoError(t, os.Symlink(modules, filepath.Join(w.dir, "node_modules")))
	return w
}

func (w workbench) node(args ...string) {
	w.t.Helper()
	command := programs.Command(w.t.Context(), "node", args...)
	command.Dir = w.dir
	command.Env = append(os.Environ(), "TERSE_URL="+w.terse.URL, "TERSE_KEY="+w.user.Key, "BROWSER_AGENT="+harness.BrowserAgent)
	output, err := command.CombinedOutput()
	require.NoError(w.t, err, "%s", output)
}

func TestRealClientsRunUnchanged(t *testing.T) {
	t.Parallel()
	for script, client := range map[string]string{
		"shlink.mjs": "@shlinkio/shlink-js-sdk", "yourls.mjs": "yourls", "mcp.mjs": "@modelcontextprotocol/sdk",
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			w := newWorkbench(t, client)
			w.node(script)
			require.Equal(t, 1, w.user.Link("kept").Clicks, "the script got to its end")
		})
	}
}

func TestAGeneratedClientCompilesAndShortens(t *testing.T) {
	t.Parallel()
	w := newWorkbench(t, "openapi-typescript")
	require.NoError(t, os.WriteFile(filepath.Join(w.dir, "openapi.json"), []byte(w.terse.Get("/v1/openapi.json").Body), 0o600))
	w.node("node_modules/openapi-typescript/bin/cli.js", "openapi.json", "--output", "terse.mts")
	w.node("node_modules/typescript/bin/tsc", "--strict", "--module", "nodenext", "--target", "es2022", "--typeRoots", "none", "generated.mts")
	w.node("generated.mjs")
	require.Equal(t, 1, w.user.Link("kept").Clicks)
}
