package importexport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"terse/internal/fault"
	"terse/internal/spreadsheet"
)

type jsonObject = map[string]json.RawMessage

// jsonItems turns objects into rows. Each object's keys are recognised afresh, since one that only a later
// object has may be its password.
type jsonItems struct {
	intake
	// A field has one column whatever its key, and each key that is not read has one too.
	columns map[Column]int
}

func newJSONItems(take func(spreadsheet.Row) error) *jsonItems {
	return &jsonItems{intake: intake{take: take}, columns: map[Column]int{}}
}

// isLink tells a link, or a logged click, from an object that holds the list.
func isLink(value json.RawMessage) bool {
	var object jsonObject
	if json.Unmarshal(value, &object) != nil {
		return false
	}
	for key, member := range object {
		if slices.Contains(listKeys, normalize(key)) && member[0] == '[' {
			return false
		}
	}
	keys := slices.Collect(maps.Keys(object))
	return slices.Contains(recognise(keys), URL) || logColumns(keys) != nil
}

func (j *jsonItems) add(item json.RawMessage) error {
	row, object := spreadsheet.Row{Number: j.count + 1}, jsonObject{}
	switch {
	case !utf8.Valid(item):
		return fault.New(fault.Invalid, "Item %d is not valid UTF-8 text.", row.Number)
	case item[0] == '"':
		object[string(URL)] = item
	case json.Unmarshal(item, &object) != nil:
		return errBadItem(row.Number)
	}
	if len(object) > spreadsheet.MaxColumns {
		return spreadsheet.TooWide(row.Number)
	}
	object = flatten(object, flattenedLevels)
	keys, cells := slices.Sorted(maps.Keys(object)), map[string]string{}
	for _, key := range keys {
		cells[key] = strings.TrimSpace(cellOf(object[key]))
	}
	// An empty key must not take a field from one that has a value.
	keys = slices.DeleteFunc(keys, func(key string) bool { return cells[key] == "" && fieldOf(key) != "" })
	for i, field := range recognise(keys) {
		column := j.columnOf(fmt.Sprintf("%.100s", keys[i]), field)
		if column >= spreadsheet.MaxColumns {
			return fault.New(fault.TooLarge, "By item %d, the JSON has more different keys than the limit of %d.",
				row.Number, spreadsheet.MaxColumns)
		}
		if cell := cells[keys[i]]; cell != "" && (field == "" || string(object[keys[i]]) != "false") {
			row.Set(column, cell)
		}
	}
	return j.accept(row)
}

func (j *jsonItems) columnOf(key string, field Field) int {
	identity := Column{Field: field}
	if field == "" {
		identity.Heading = key
	}
	if _, known := j.columns[identity]; !known {
		j.columns[identity] = len(j.layout.Columns)
		j.layout.Columns = append(j.layout.Columns, Column{Heading: key, Field: field})
	}
	return j.columns[identity]
}

// flattenedLevels bounds the work, since each level decodes what is beneath it again.
const flattenedLevels = 3

// flatten turns meta: {validUntil} into meta.validUntil. It opens only the objects that hold something to
// read or to warn of, since another may have a key for each country.
func flatten(object jsonObject, levels int) jsonObject {
	flat := maps.Clone(object)
	for key, value := range object {
		var inner jsonObject
		if value[0] != '{' || json.Unmarshal(value, &inner) != nil || len(inner) > spreadsheet.MaxColumns {
			continue
		}
		outer := fmt.Sprintf("%.50s.", key)
		warns := restricts(outer)
		if levels > 1 && !warns {
			inner = flatten(inner, levels-1)
		}
		matters := func(name string) bool {
			return fieldOf(outer+name) != "" || (!warns && (restricts(name) || enables(name)))
		}
		if fieldOf(outer) == Domain || slices.ContainsFunc(slices.Collect(maps.Keys(inner)), matters) {
			delete(flat, key)
			for name, member := range inner {
				flat[outer+name] = member
			}
		}
	}
	return flat
}

// cellOf is a JSON value as it stands in CSV.
func cellOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var words []string
	if json.Unmarshal(value, &words) == nil {
		return strings.Join(words, ",")
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // It has been decoded once.
	return compact.String()
}
