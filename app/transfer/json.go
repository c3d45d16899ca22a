package transfer

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"terse/app/fault"
	"terse/app/sheet"
)

var listOfObjects = regexp.MustCompile(`^\s*\[\s*[{\]]`)

func isJSON(file *io.SectionReader) bool {
	start, _ := bufio.NewReader(sheet.Decode(file)).Peek(256) // A shorter file gives what it has.
	return listOfObjects.Match(start)
}

// jsonTable reads a list of objects, each as a row. It has a column for every field, since a key that
// only a later object has may be its password.
func jsonTable(file *io.SectionReader) *table {
	t := &table{}
	for _, meaning := range Meanings {
		t.layout.Columns = append(t.layout.Columns, Column{Heading: string(meaning.Field), Field: meaning.Field})
	}
	t.rows = func(yield func(sheet.Row, error) bool) {
		allowance := &io.LimitedReader{R: sheet.Decode(file), N: sheet.MaxRowBytes}
		decoder, number := json.NewDecoder(allowance), 1
		_, err := decoder.Token()
		for ; err == nil && decoder.More(); number++ {
			var object map[string]json.RawMessage
			if err = decoder.Decode(&object); err != nil {
				break
			}
			cells, err := t.layout.cellsOf(object, number)
			if !yield(sheet.Row{Number: number, Cells: cells}, err) || err != nil {
				return
			}
			allowance.N = sheet.MaxRowBytes
		}
		if err == nil {
			_, err = decoder.Token()
		}
		switch {
		case allowance.N == 0:
			yield(sheet.Row{}, fault.New(fault.TooLarge, "Item %d is longer than the limit of 1 MiB.", number))
		case err != nil:
			yield(sheet.Row{}, fault.New(fault.Invalid, "The JSON is not a whole list of objects: it goes wrong at item %d.", number))
		case !exhausted(decoder):
			yield(sheet.Row{}, fault.New(fault.Invalid, "The JSON has more text after its list. Make it one list."))
		}
	}
	return t
}

func exhausted(decoder *json.Decoder) bool {
	_, err := decoder.Token()
	return errors.Is(err, io.EOF)
}

func (l Layout) cellsOf(object map[string]json.RawMessage, number int) ([]string, error) {
	if len(object) > sheet.MaxColumns {
		return nil, sheet.TooWide(number)
	}
	keys, cells := slices.Sorted(maps.Keys(object)), make([]string, len(l.Columns))
	for i, field := range recognise(keys) {
		if !utf8.Valid(object[keys[i]]) {
			return nil, fault.New(fault.Invalid, "Item %d is not valid UTF-8 text.", number)
		}
		if field != "" {
			cells[l.find(field)] = strings.TrimSpace(cellOf(object[keys[i]]))
		}
	}
	return cells, nil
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
	return string(value)
}
