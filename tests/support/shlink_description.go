package support

import (
	"cmp"
	"encoding/json"
	"maps"
	"mime"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/repo"
)

// ShlinkDescription is Shlink's own description of its API. Without the shared cases it is empty, and checks nothing.
type ShlinkDescription struct {
	t *testing.T
	// paths maps a path to its operations by method, with every reference resolved.
	paths map[string]map[string]struct {
		Responses map[string]struct {
			Content map[string]struct{ Schema *jsonschema.Schema }
		}
	}
	mutex     sync.Mutex
	succeeded map[string]bool
}

// ReadShlinkDescription reads it.
func ReadShlinkDescription(t *testing.T) *ShlinkDescription {
	t.Helper()
	d := &ShlinkDescription{t: t, succeeded: map[string]bool{}}
	if repo.HasCases() {
		whole, _ := resolved(t, "data/shlink-api", map[string]any{"$ref": "swagger.json"}).(map[string]any)
		encoded, err := json.Marshal(whole["paths"])
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(encoded, &d.paths))
	}
	return d
}

func resolved(t *testing.T, folder string, value any) any {
	t.Helper()
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = resolved(t, folder, value[i])
		}
	case map[string]any:
		if name, refers := value["$ref"].(string); refers {
			var file any
			require.NoError(t, json.Unmarshal(repo.ReadCase(t, path.Join(folder, name)), &file))
			return resolved(t, path.Dir(path.Join(folder, name)), file)
		}
		// Shlink itself names more inputs than the description lists, such as longUrl in a new link.
		if _, lists := value["invalidElements"].(map[string]any); lists {
			value["invalidElements"] = map[string]any{"type": "array", "items": map[string]any{"type": "string"}}
		}
		for name := range value {
			value[name] = resolved(t, folder, value[name])
		}
	}
	return value
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

// Check requires that the description allows an answer, and returns it.
func (d *ShlinkDescription) Check(method, target string, answer *harness.Response) *harness.Response {
	d.t.Helper()
	if d.paths == nil {
		return answer
	}
	address, err := url.Parse(target)
	require.NoError(d.t, err)
	// The path with the most of its own text is the closest.
	own := func(template string) int { return len(pathParameter.ReplaceAllString(template, "")) }
	templates := slices.SortedFunc(maps.Keys(d.paths), func(a, b string) int { return own(b) - own(a) })
	at := slices.IndexFunc(templates, func(template string) bool {
		return regexp.MustCompile("^" + pathParameter.ReplaceAllString(template, ".+") + "$").MatchString(address.Path)
	})
	name := method + " " + templates[at]
	responses := d.paths[templates[at]][strings.ToLower(method)].Responses
	response, listed := responses[strconv.Itoa(answer.Status)]
	if !listed {
		response, listed = responses["default"]
		require.True(d.t, listed && answer.Status >= 400, "%s cannot answer %d", name, answer.Status)
	} else if answer.Status < 400 || answer.Status == 501 {
		d.mutex.Lock()
		d.succeeded[name] = true
		d.mutex.Unlock()
	}
	if len(response.Content) == 0 {
		require.Empty(d.t, answer.Body, name)
		return answer
	}
	mediaType, _, _ := mime.ParseMediaType(answer.Header.Get("Content-Type"))
	require.Contains(d.t, response.Content, mediaType, name)
	var body any = answer.Body
	if strings.HasSuffix(mediaType, "json") {
		answer.Decode(&body)
	}
	schema, err := cmp.Or(response.Content[mediaType].Schema, &jsonschema.Schema{}).Resolve(nil)
	require.NoError(d.t, err)
	require.NoError(d.t, schema.Validate(body), "%s\n%.600s", name, answer.Body)
	return answer
}

// Untried lists the operations for which Check has seen no answer of their own.
func (d *ShlinkDescription) Untried() (names []string) {
	for template, operations := range d.paths {
		for method := range operations {
			if name := strings.ToUpper(method) + " " + template; !d.succeeded[name] {
				names = append(names, name)
			}
		}
	}
	return names
}
