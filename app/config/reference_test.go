package config_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"terse/app/config"
)

var update = flag.Bool("update", false, "rewrite docs/configuration.md")

const preface = `# Settings

Each setting is an environment variable, or the flag that ` + "`terse --help`" + ` lists beside it. With none set, Terse serves on
SQLite and makes no outbound connection. A bad value stops start-up and is named. On Heroku, whose disk is wiped daily,
Terse refuses to start without ` + "`DATABASE_URL` and `TERSE_BASE_URL`" + `.

This page is generated from ` + "`app/config/config.go` by `go test ./app/config -update`" + `.
`

func TestTheSettingsPageIsCurrent(t *testing.T) {
	parser, err := kong.New(&config.Config{})
	require.NoError(t, err)
	page, group := preface, ""
	for _, setting := range parser.Model.Flags {
		if setting.Hidden || len(setting.Envs) == 0 {
			continue
		}
		if setting.Group.Title != group {
			group = setting.Group.Title
			page += fmt.Sprintf("\n## %s\n\n| Variable | Default | Meaning |\n| --- | --- | --- |\n", group)
		}
		meaning, _, _ := strings.Cut(setting.Help, " ($")
		page += strings.ReplaceAll(fmt.Sprintf("| `%s` | `%s` | %s |\n", setting.Envs[0], setting.Default, meaning), " `` ", " ")
	}

	const path = "../../docs/configuration.md"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(page), 0o644))
	}
	committed, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, page, string(committed), "run: go test ./app/config -update")
}
