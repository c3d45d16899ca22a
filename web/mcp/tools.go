package mcp

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// tool is an operation of the API, by its id. With forLink, a call that names a link goes to that operation instead.
type tool struct {
	name, operation, forLink string
	purpose                  string
	destructive              bool
}

const aboutFilters = "A filter takes a name just as the lists in the answer of get_stats give it, such as DE for a country."

var tools = []tool{
	{name: "create_link", operation: "createLink", purpose: "Only long_url is needed. Sent alone, it returns the link that the workspace " +
		"already made that way, if there is one."},
	{name: "list_links", operation: "listLinks", purpose: "Finds links by words, tag, domain or status, a page at a time."},
	{name: "get_link", operation: "getLink", purpose: "Gives a link's destination, settings and clicks."},
	{name: "update_link", operation: "updateLink", destructive: true, purpose: "An absent field keeps its value, and null clears it. " +
		"tags replaces all of the link's tags. domain says where the link is, and new_domain moves it."},
	{name: "renew_link", operation: "renewLink", destructive: true, purpose: "The link ends the tier's lifetime from now, in place of any " +
		"end that was chosen for it. One that has expired comes back."},
	{name: "delete_link", operation: "deleteLink", destructive: true, purpose: "Its short URL stops working. This cannot be undone."},
	{name: "get_stats", operation: "getStats", forLink: "getLinkStats", purpose: "Reports clicks, visitors and conversions over time, " +
		"and by country, referrer, device, tag and campaign. With code, it is about that one link. " + aboutFilters},
	{name: "list_clicks", operation: "listClicks", forLink: "listLinkClicks", purpose: "Newest first. With code, only that link's. " +
		aboutFilters},
	{name: "list_tags", operation: "listTags", purpose: "Gives each tag with the number of its links."},
	{name: "list_domains", operation: "listDomains", purpose: "A link can be made on any that is verified."},
	{name: "get_account", operation: "getAccount", purpose: "Gives the tier, and how much of its quota is used."},
}

const (
	codeArgument = "code"
	// movedPrefix goes before a body's field that has the name of a parameter.
	movedPrefix = "new_"
)

// boundTool is a tool with its operations.
type boundTool struct {
	tool
	plain, onLink *huma.Operation
}

func (t tool) bind(description *huma.OpenAPI) boundTool {
	bound := boundTool{tool: t}
	for _, item := range description.Paths {
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Patch, item.Delete} {
			if op != nil && op.OperationID == t.operation {
				bound.plain = op
			} else if op != nil && op.OperationID == t.forLink {
				bound.onLink = op
			}
		}
	}
	return bound
}

// parameter finds one in the path or the query.
func parameter(op *huma.Operation, name string) *huma.Param {
	if i := slices.IndexFunc(op.Parameters, func(p *huma.Param) bool { return p.Name == name && p.In != "header" }); i >= 0 {
		return op.Parameters[i]
	}
	return nil
}

func (t boundTool) describe(registry huma.Registry) *mcp.Tool {
	op, reads := t.plain, t.plain.Method == http.MethodGet
	described := &mcp.Tool{
		Name: t.name, Title: op.Summary, Description: op.Summary + ". " + t.purpose, InputSchema: t.arguments(registry),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: reads, DestructiveHint: &t.destructive, IdempotentHint: op.Method != http.MethodPost, OpenWorldHint: new(false),
		},
	}
	if answer := op.Responses["200"]; answer != nil {
		described.OutputSchema = inline(registry, answer.Content["application/json"].Schema)
	}
	return described
}

// arguments puts an operation's parameters and the fields of its body side by side.
func (t boundTool) arguments(registry huma.Registry) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}, AdditionalProperties: false}
	add := func(p *huma.Param) { schema.Properties[p.Name] = inline(registry, p.Schema) }
	for _, p := range t.plain.Parameters {
		if p.In == "header" {
			continue
		}
		if add(p); p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	if t.onLink != nil {
		add(parameter(t.onLink, codeArgument))
	}
	if t.plain.RequestBody != nil {
		body := inline(registry, t.plain.RequestBody.Content["application/json"].Schema)
		for name, field := range body.Properties {
			if parameter(t.plain, name) != nil {
				name = movedPrefix + name
			}
			schema.Properties[name] = field
		}
		schema.Required = append(schema.Required, body.Required...)
	}
	return schema
}

// inline copies a schema with its references resolved, since a tool's schema stands alone.
func inline(registry huma.Registry, schema *huma.Schema) *huma.Schema {
	copied := *schema
	if schema.Ref != "" {
		copied = *registry.SchemaFromRef(schema.Ref)
		copied.Description = cmp.Or(schema.Description, copied.Description)
	}
	if copied.Type == huma.TypeInteger || copied.Type == huma.TypeNumber {
		copied.Format = "" // OpenAPI's formats of numbers are not JSON Schema's, and clients warn of them.
	}
	if copied.Items != nil {
		copied.Items = inline(registry, copied.Items)
	}
	copied.Properties = maps.Clone(copied.Properties)
	for name, property := range copied.Properties {
		copied.Properties[name] = inline(registry, property)
	}
	return &copied
}
