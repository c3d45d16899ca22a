package repo

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
	localLink   = regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]*))?\)`)
	sourcePath  = regexp.MustCompile("`((?:app|cli|deploy|docs|internal|models|server|tests|views|web)/[\\w./-]+)`")
)

func readProse(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	return codeBlock.ReplaceAllString(string(text), "")
}

func anchorsOf(prose string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestTheDocsNameOnlyPagesHeadingsAndFilesThatExist(t *testing.T) {
	manual, err := filepath.Glob(Path("docs/*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, manual)
	for _, page := range manual {
		require.Contains(t, readProse(t, Path("README.md")), "(docs/"+filepath.Base(page)+")")
	}
	for _, page := range append(manual, Path("README.md"), Path("CONTRIBUTING.md"), Path("SECURITY.md")) {
		prose := readProse(t, page)
		for _, link := range localLink.FindAllStringSubmatch(prose, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			require.NoError(t, err, page)
			if link[2] != "" {
				require.Contains(t, anchorsOf(readProse(t, target)), link[2], "%s links to %s", page, target)
			}
		}
		for _, name := range sourcePath.FindAllStringSubmatch(prose, -1) {
			_, err := os.Stat(Path(name[1]))
			require.NoError(t, err, page)
		}
	}
}
