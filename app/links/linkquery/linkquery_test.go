package linkquery

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var ownQuery = regexp.MustCompile(`(FROM|JOIN) links\b|Table\("links|Model\(&models\.Link\{|\bl\.expires_at (IS NULL|[<>])`)

// The doctor is left out, since it checks the rows without relying on the code that wrote them.
func TestNoOtherPackageSpellsAQueryOfLinksOrWhatLiveMeans(t *testing.T) {
	app, read := os.DirFS("../.."), 0
	require.NoError(t, fs.WalkDir(app, ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "doctor" || name == "links/linkquery" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(app, name)
		require.Empty(t, ownQuery.FindString(string(source)), name)
		read++
		return err
	}))
	require.Greater(t, read, 100)
}
