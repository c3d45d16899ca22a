package clients

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

type toolResult struct {
	IsError           bool
	Content           []struct{ Text string }
	StructuredContent json.RawMessage
}

func askMCP(client *harness.Client, method string, params fields) *harness.Response {
	return client.WithHeader("Accept", "application/json, text/event-stream").
		Do(http.MethodPost, "/v1/mcp", fields{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

func callTool(client *harness.Client, name string, arguments fields) toolResult {
	return decoded[struct{ Result toolResult }](askMCP(client, "tools/call", fields{"name": name, "arguments": arguments})).Result
}

type listedTool struct {
	Name        string
	Annotations struct{ ReadOnlyHint, DestructiveHint bool }
	InputSchema struct {
		Properties fields
		Required   []string
	}
}

func listTools(client *harness.Client) []listedTool {
	return decoded[struct{ Result struct{ Tools []listedTool } }](askMCP(client, "tools/list", fields{})).Result.Tools
}

func TestToolsTakeTheAPIsFieldsAndSayWhatTheyChange(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t)
	var description struct {
		Components struct {
			Schemas map[string]struct{ Properties fields }
		}
	}
	app.Get("/v1/openapi.json").Decode(&description)
	newLink := slices.Collect(maps.Keys(description.Components.Schemas["NewLink"].Properties))
	marks := map[string]string{}
	for _, tool := range listTools(user.Client) {
		marks[tool.Name] = fmt.Sprint(tool.Annotations)
		switch taken := slices.Collect(maps.Keys(tool.InputSchema.Properties)); tool.Name {
		case "create_link":
			require.ElementsMatch(t, newLink, taken)
			require.Equal(t, []string{"long_url"}, tool.InputSchema.Required)
		case "update_link":
			require.ElementsMatch(t, append(newLink, "code", "new_domain"), taken)
			require.Equal(t, []string{"code"}, tool.InputSchema.Required)
		case "get_stats":
			require.Subset(t, taken, []string{"code", "from", "to", "tag", "country"})
			require.Empty(t, tool.InputSchema.Required)
		}
	}
	const reads, adds, destroys = "{true false}", "{false false}", "{false true}"
	require.Equal(t, map[string]string{
		"create_link": adds, "renew_link": destroys, "update_link": destroys, "delete_link": destroys, "list_links": reads, "get_link": reads,
		"get_stats": reads, "list_clicks": reads, "list_tags": reads, "list_domains": reads, "get_account": reads,
	}, marks)
	require.NotContains(t, askMCP(user.Client, "tools/list", fields{}).Body, "$ref")
}

func TestToolsAnswerAsTheAPIDoes(t *testing.T) {
	t.Parallel()
	app, user, dns := support.StartWithDNS(t)
	support.HoldDomain(t, user, dns, support.CustomHost)
	call := func(name string, arguments fields) string {
		result := callTool(user.WithHeader("Host", "behind-a-proxy.example.com"), name, arguments)
		require.False(t, result.IsError, result)
		return result.Content[0].Text
	}
	call("create_link", fields{"long_url": support.SomePage, "custom_alias": "docs/a", "tags": []string{"x"}, "title": "Old"})
	support.VisitTimes(app.Client, user.Link("docs/a"), 2)
	support.AwaitFolded(app.Client, user)
	for path, answer := range map[string]string{
		"/v1/urls/docs%2Fa":         call("get_link", fields{"code": "docs/a", "domain": nil}),
		"/v1/urls?tag=x&limit=1":    call("list_links", fields{"tag": "x", "limit": 1, "archived": false}),
		"/v1/urls/docs%2Fa/stats":   call("get_stats", fields{"code": "docs/a"}),
		"/v1/stats?interval=month":  call("get_stats", fields{"interval": "month", "code": ""}),
		"/v1/urls/docs%2Fa/clicks?": call("list_clicks", fields{"code": "docs/a"}),
	} {
		require.JSONEq(t, user.Get(path).Body, answer, path)
	}
	call("update_link", fields{"code": "docs/a", "title": nil, "new_domain": support.CustomHost})
	moved := user.Get(support.OnCustomHost("docs/a")).Link()
	require.Equal(t, []any{"", []string{"x"}}, []any{moved.Title, moved.Tags})

	for cause, wrong := range map[string]struct {
		tool      string
		arguments fields
	}{
		"long_url": {"create_link", nil}, "colour": {"create_link", fields{"long_url": support.SomePage, "colour": "red"}},
		"javascript": {"create_link", fields{"long_url": "javascript:alert(1)"}}, "code is required": {"delete_link", fields{}},
		"no argument": {"list_links", fields{"search": "a"}}, "limit": {"list_links", fields{"limit": 9000}},
		"no such link": {"delete_link", fields{"code": "../me?x=#"}},
	} {
		result := callTool(user.Client, wrong.tool, wrong.arguments)
		require.True(t, result.IsError, cause)
		require.Contains(t, result.Content[0].Text, cause)
	}
	call("delete_link", fields{"code": "docs/a", "domain": support.CustomHost})
	app.Visit("docs/a").Expect(http.StatusGone)
}

func TestToolsHoldStrangersAndReadOnlyKeysBack(t *testing.T) {
	t.Parallel()
	app, user := support.StartPremium(t, "--anonymous")
	link := support.Controlled(user, fields{"custom_alias": "classified", "tags": []string{"classified"}})
	support.VisitTimes(app.Client, link, 1)
	user.AwaitClicks(link.Code, 1)
	before := user.Get("/v1/urls").Body
	for _, client := range []*harness.Client{app.Client, app.SignIn(user).Client, app.WithHeader("X-Api-Key", "terse_wrong")} {
		askMCP(client, "tools/list", fields{}).ExpectProblem(http.StatusUnauthorized, "unauthorized")
	}
	stranger, reader := app.Premium("stranger@example.com"), app.WithHeader("X-Api-Key", support.ReadOnlyKey(t, app, user))
	for _, tool := range listTools(user.Client) {
		arguments := fields{}
		if slices.Contains(tool.InputSchema.Required, "long_url") {
			arguments["long_url"] = support.SomePage
		}
		if !slices.Contains(tool.InputSchema.Required, "code") {
			require.NotContains(t, callTool(stranger.Client, tool.Name, arguments).Content[0].Text, "classified", tool.Name)
		}
		if tool.InputSchema.Properties["code"] != nil {
			arguments["code"] = link.Code
			require.Contains(t, callTool(stranger.Client, tool.Name, arguments).Content[0].Text, "not-found", tool.Name)
		}
		result := callTool(reader, tool.Name, arguments)
		require.Equal(t, !tool.Annotations.ReadOnlyHint, result.IsError, tool.Name)
		require.Equal(t, result.IsError, strings.Contains(result.Content[0].Text, "read-only"), tool.Name)
	}
	require.Equal(t, before, user.Get("/v1/urls").Body)
}
