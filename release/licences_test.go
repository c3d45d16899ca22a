package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
	swagger "github.com/swaggo/files/v2"
)

// It runs the Dockerfile's own arguments, with the folder moved.
func TestTheImageGetsEveryNotice(t *testing.T) {
	t.Chdir("..")
	dockerfile, err := os.ReadFile("Dockerfile")
	require.NoError(t, err)
	step := regexp.MustCompile(`go run \./release (\S+) (/\S+)`).FindStringSubmatch(string(dockerfile))
	require.NotNil(t, step, "the Dockerfile gathers no notices")
	require.Regexp(t, `(?s)FROM scratch.*COPY --from=build `+step[2]+` `, string(dockerfile))

	var o options
	folder := filepath.Join(t.TempDir(), step[2])
	_, err = kong.Must(&o).Parse([]string{step[1], folder})
	require.NoError(t, err)
	require.NoError(t, o.run())
	require.FileExists(t, filepath.Join(folder, "LICENSE"))
	notices, err := os.ReadFile(filepath.Join(folder, "THIRD_PARTY_LICENSES.txt"))
	require.NoError(t, err)

	bundle, err := fs.ReadFile(swagger.FS, "swagger-ui-bundle.js")
	require.NoError(t, err)
	version := regexp.MustCompile(`PACKAGE_VERSION:"([\d.]+)"`).FindSubmatch(bundle)
	require.NotNil(t, version)
	for _, wanted := range []string{
		"Swagger UI " + string(version[1]), `swagger-ui.LICENSE\s+Apache License`, "SmartBear Software", "@license React",
		"Public Suffix List", "Martin Monperrus", "iptoasn", "Natural Earth", "Michael Bostock", "The Go standard library: LICENSE",
		`gorm.io/gorm \S+: LICENSE`, `go-jose/v4 \S+: json/LICENSE`, `go-mail \S+: smtp/LICENSE`,
	} {
		require.True(t, regexp.MustCompile(wanted).Match(notices), wanted)
	}
}

func TestAModuleWithoutALicenceIsRefused(t *testing.T) {
	_, err := module{dir: t.TempDir()}.licences()
	require.ErrorContains(t, err, "no licence")
}
