package repo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The linter holds Go to this width, but does not read templates.
func TestNoLineOfATemplateIsWiderThan140Columns(t *testing.T) {
	templates, err := filepath.Glob(Path("views/*/*.templ"))
	require.NoError(t, err)
	require.NotEmpty(t, templates)
	for _, template := range templates {
		text, err := os.ReadFile(template)
		require.NoError(t, err)
		for i, line := range strings.Split(string(text), "\n") {
			assert.LessOrEqual(t, utf8.RuneCountInString(line), 140, "%s:%d", template, i+1)
		}
	}
}
