package importexport

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"terse/internal/fault"
)

func requireReadOrRefused(t *testing.T, file string) {
	lines, err := readLinks(file)
	if _, refused := fault.As(err); !refused {
		require.NoError(t, err)
		require.NotEmpty(t, lines)
	}
	require.True(t, utf8.ValidString(fmt.Sprint(err)))
}

func FuzzReadFile(f *testing.F) {
	for _, files := range []map[string]string{savedFiles, refusedFiles} {
		for file := range files {
			if len(file) < 4096 { // A long seed slows every run that descends from it.
				f.Add(file)
			}
		}
	}
	f.Add(workbook(f))
	f.Fuzz(requireReadOrRefused)
}

// FuzzReadWorkbook gets past the checksums that stop FuzzReadFile's changes to a workbook.
func FuzzReadWorkbook(f *testing.F) {
	original := workbook(f)
	parts, err := zip.NewReader(strings.NewReader(original), int64(len(original)))
	require.NoError(f, err)
	names := []string{linksSheet, "xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml"}
	for i, name := range names {
		content, err := fs.ReadFile(parts, name)
		require.NoError(f, err)
		f.Add(uint8(i), string(content))
	}
	f.Add(uint8(2), "<styleSheet><cellXfs/></styleSheet>")
	f.Add(uint8(2), "<styleSheet><cellXfs><xf/></cellXfs></styleSheet>")
	f.Fuzz(func(t *testing.T, part uint8, content string) {
		requireReadOrRefused(t, withPart(t, original, names[int(part)%len(names)], content, 0))
	})
}
