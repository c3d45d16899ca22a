package api

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/webhooks/events"
	"terse/tests/harness"
	"terse/tests/support"
)

type reference struct {
	Paths map[string]map[string]struct {
		Description string
		Parameters  []struct{ Name string }
		Responses   map[string]any
	}
}

func readReference(app *harness.App) (read reference) {
	app.Get("/v1/openapi.json").Expect(http.StatusOK).Decode(&read)
	return read
}

func TestEveryOperationDescribesItsProblems(t *testing.T) {
	t.Parallel()
	paths := readReference(harness.Start(t)).Paths
	require.Contains(t, paths, "/v1/conversions")
	for path, operations := range paths {
		for method, operation := range operations {
			require.Contains(t, operation.Responses, "default", "%s %s", method, path)
		}
	}
}

func TestTheReferenceNamesEveryEventAndItsFileImports(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	read := readReference(app)
	for _, event := range events.All {
		require.Contains(t, read.Paths["/v1/webhooks"]["post"].Description, "`"+event+"`")
	}
	about := read.Paths["/v1/imports"]["post"].Description
	support.ImportFile(t, pat, regexp.MustCompile("(?s)```csv\n(.*?)```").FindStringSubmatch(about)[1])
	require.Equal(t, []string{"sale", "print"}, pat.Link("spring").Tags)
}

func TestAMistypedFilterOfLinksIsNamed(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for _, path := range []string{"/v1/urls", "/v1/export"} {
		query := "?tags=summer"
		for _, known := range readReference(app).Paths[path]["get"].Parameters {
			query += "&" + known.Name + "="
		}
		require.Equal(t, "tags", pat.Get(path+query).Expect(http.StatusOK).Header.Get("Terse-Ignored"))
	}
}
