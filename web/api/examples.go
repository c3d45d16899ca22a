package api

import "encoding/json"

// examples are bodies that work as they stand, by their type's name. Without one, the reference
// page offers every field at once, each set to "string".
var examples = map[string]string{
	"NewLink":    `{"long_url": "https://example.com/a/long/address", "title": "Spring sale", "tags": ["spring"]}`,
	"NewLinks":   `{"items": [{"long_url": "https://example.com/one"}, {"long_url": "https://example.com/two"}]}`,
	"LinkPatch":  `{"title": "Summer sale", "password": null}`,
	"Shortening": `{"url": "https://example.com/a/long/address"}`,
	"Tagging":    `{"ids": [1], "add": ["summer"], "remove": ["spring"]}`,
}

func (h *Handler) addExamples() {
	schemas := h.api.OpenAPI().Components.Schemas.Map()
	for name, body := range examples {
		schemas[name].Examples = []any{json.RawMessage(body)}
	}
}
