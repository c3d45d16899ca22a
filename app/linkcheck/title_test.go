package linkcheck

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACharsetIsFoundWhereverThePageDeclaresIt(t *testing.T) {
	const (
		want      = "Привет мир"
		inUTF8    = "<title>" + want + "</title>"
		inWindows = "<title>\xcf\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0</title>"
	)
	script := "<script>" + strings.Repeat(" ", 1500) + "'<meta charset=koi8-r>'</script>"
	for name, row := range map[string]struct{ contentType, page, want string }{
		"late":                {"text/html", script + `<meta charset="utf-8">` + inUTF8, want},
		"late, and not UTF-8": {"text/html", script + `<meta charset=windows-1251 />` + inWindows, want},
		"after the title":     {"text/html", script + inWindows + `<meta charset=windows-1251>`, want},
		"as http-equiv": {
			"text/html", script + `<meta content="text/html;Charset='cp1251'" HTTP-EQUIV=Content-Type>` + inWindows, want,
		},
		"after an unknown one":     {"text/html", script + `<meta charset=none><meta charset=windows-1251>` + inWindows, want},
		"in an XML declaration":    {"application/xhtml+xml", `<?xml version="1.0" encoding="windows-1251"?>` + inWindows, want},
		"only talked about":        {"text/html", script + `<meta name=description content="charset=koi8-r">` + inUTF8, want},
		"UTF-16, written in ASCII": {"text/html", script + `<meta charset=utf-16>` + inUTF8, want},
		"outranked by the header":  {"text/html; charset=windows-1251", `<meta charset=utf-8>` + inWindows, want},
		"outranked by a BOM":       {"text/html", "\xef\xbb\xbf<meta charset=windows-1251>" + inUTF8, want},
		"undeclared UTF-8":         {"text/html", script + inUTF8 + "\xd0", want},
		"undeclared Latin":         {"text/html", script + "<title>Caf\xe9 &eacute;</title>", "Café é"},
		"declared falsely":         {"text/html", `<meta charset=utf-8>` + inWindows, ""},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, row.want, fetchFrom(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", row.contentType)
				_, _ = io.WriteString(w, row.page)
			}).title)
		})
	}
}
