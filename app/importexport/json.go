package importexport

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"terse/internal/fault"
	"terse/internal/spreadsheet"
)

const (
	// maxJSONValues counts what stands beside the links too.
	maxJSONValues = 2_000_000
	maxJSONDepth  = 16
)

var (
	jsonStart = regexp.MustCompile(`^\s*(\[\s*[{\]"]|\{\s*["}])`)
	// listKeys hold the links even if the links' own keys are not known.
	listKeys = []string{"links", "data", "items", "urls", "shorturls"}
	// An API says with one of these that it has more pages.
	totalKeys = []string{"total", "totalitems", "totallinks", "count"}
	nextKeys  = []string{"next", "nextpagetoken", "nextcursor"}
)

// jsonStream reads one value at a time, each within the limit of a row.
type jsonStream struct {
	*json.Decoder
	allowance *io.LimitedReader
	values    int
}

func newJSONStream(file *io.SectionReader) *jsonStream {
	allowance := &io.LimitedReader{R: spreadsheet.Decode(file), N: spreadsheet.MaxRowBytes}
	stream := &jsonStream{Decoder: json.NewDecoder(allowance), allowance: allowance}
	stream.UseNumber()
	return stream
}

func (s *jsonStream) renew() error {
	if s.values++; s.values > maxJSONValues {
		return fault.New(fault.TooLarge, "The JSON has more values than the limit of %s.", humanize.Comma(maxJSONValues))
	}
	s.allowance.N = spreadsheet.MaxRowBytes
	return nil
}

func (s *jsonStream) token() (json.Token, error) {
	if err := s.renew(); err != nil {
		return nil, err
	}
	return s.Token()
}

func (s *jsonStream) value() (value json.RawMessage, err error) {
	if err := s.renew(); err != nil {
		return nil, err
	}
	err = s.Decode(&value)
	return value, err
}

func exhausted(decoder *json.Decoder) bool {
	_, err := decoder.Token()
	return errors.Is(err, io.EOF)
}

// jsonReader finds the links in a file: a list, a list within objects as an API gives it, or one object after another.
type jsonReader struct {
	*jsonStream
	items *jsonItems
	// beside names the keys outside the list, and lists the other lists of links.
	beside, lists []string
	total         int
	hasNextPage   bool
}

func readJSON(file *io.SectionReader, take func(spreadsheet.Row) error) (Layout, error) {
	j := &jsonReader{jsonStream: newJSONStream(file), items: newJSONItems(take)}
	read := j.document
	if first, err := newJSONStream(file).value(); err == nil && isLink(first) {
		read = j.sequence
	}
	err := read()
	_, syntax := errors.AsType[*json.SyntaxError](err)
	switch number := j.items.count + 1; {
	case err != nil && j.allowance.N == 0:
		return Layout{}, fault.New(fault.TooLarge, "Item %d is longer than the limit of 1 MiB.", number)
	case syntax || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return Layout{}, errBadItem(number)
	case err != nil:
		return Layout{}, err
	case !exhausted(j.Decoder):
		return Layout{}, fault.New(fault.Invalid, "The JSON has more text after its list. Make it one list.")
	}
	j.describe(&j.items.layout)
	return j.items.finish()
}

func errBadItem(number int) error {
	return fault.New(fault.Invalid, "The JSON is not a whole list of objects: it goes wrong at item %d.", number)
}

func (j *jsonReader) describe(layout *Layout) {
	if len(j.lists) > 0 {
		layout.note("Only the first list of links was read, and not %s. Import each as a file of its own.", quoted(j.lists))
	}
	if len(j.beside) > 0 {
		layout.note("Beside the list of links, these keys were left out: %s.", quoted(j.beside))
	}
	if j.hasNextPage || j.total > j.items.count {
		layout.note("The file is one page of a longer list. Fetch the other pages, and import them too.")
	}
}

func (j *jsonReader) sequence() error {
	for j.More() {
		item, err := j.value()
		if err == nil {
			err = j.items.add(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonReader) document() error { return j.member(listKeys[0], 0) }

// member reads the value of a key that is outside the list of links.
func (j *jsonReader) member(key string, depth int) error {
	start, err := j.token()
	switch {
	case err != nil:
		return err
	case depth > maxJSONDepth:
		return fault.New(fault.TooLarge, "The JSON is nested deeper than the limit of %d.", maxJSONDepth)
	case start == json.Delim('['):
		err = j.list(key)
	case start == json.Delim('{'):
		err = j.object(key == "links" && depth > 0 && j.items.count == 0, depth)
	default:
		j.passOver(key, start)
		return nil
	}
	if err == nil {
		_, err = j.token()
	}
	return err
}

// object takes a keyed one for the list itself. YOURLS gives its links as link_1, link_2 and so on.
func (j *jsonReader) object(keyed bool, depth int) error {
	for j.More() {
		token, err := j.token()
		if key := fmt.Sprint(token); err == nil && keyed {
			err = j.keyedItem(key)
		} else if err == nil {
			err = j.member(key, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonReader) keyedItem(key string) error {
	item, err := j.value()
	if err != nil {
		return err
	}
	if item[0] != '{' {
		j.passOver(key, cellOf(item))
		return nil
	}
	return j.items.add(item)
}

func (j *jsonReader) list(key string) error {
	if !j.More() {
		return nil
	}
	item, err := j.value()
	if err != nil {
		return err
	}
	holdsLinks := slices.Contains(listKeys, normalize(key)) || isLink(item)
	if holdsLinks && j.items.count == 0 {
		if err := j.items.add(item); err != nil {
			return err
		}
		return j.sequence()
	}
	if holdsLinks {
		j.lists = addName(j.lists, key)
	} else {
		j.beside = addName(j.beside, key)
	}
	for err == nil && j.More() {
		_, err = j.value()
	}
	return err
}

func (j *jsonReader) passOver(key string, value json.Token) {
	j.beside = addName(j.beside, key)
	switch word := normalize(key); {
	case slices.Contains(totalKeys, word):
		total, _ := strconv.Atoi(fmt.Sprint(value)) // YOURLS quotes its numbers.
		j.total = max(j.total, total)
	case slices.Contains(nextKeys, word):
		next, _ := value.(string)
		j.hasNextPage = j.hasNextPage || next != ""
	}
}
