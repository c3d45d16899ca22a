// Package utm reads and sets the campaign parameters of a destination.
package utm

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"terse/internal/text"
)

// The parameters' names.
const (
	Source   = "utm_source"
	Medium   = "utm_medium"
	Campaign = "utm_campaign"
	Term     = "utm_term"
	Content  = "utm_content"
)

// Names is the order in which parameters are added.
var Names = []string{Source, Medium, Campaign, Term, Content}

// noPage matches the addresses that write to someone or call them. Those have no analytics, and a query could spoil a number.
var noPage = regexp.MustCompile(`^(?i:mailto|tel|sms|facetime|callto):`)

// Values holds parameters by name.
type Values map[string]string

// address is a URL cut around its query, with every byte kept.
type address struct {
	path     string
	pairs    []string
	fragment string // with its #
}

func cutQuery(text string) (a address) {
	if at := strings.IndexByte(text, '#'); at >= 0 {
		text, a.fragment = text[:at], text[at:]
	}
	path, query, hasQuery := strings.Cut(text, "?")
	if a.path = path; hasQuery {
		a.pairs = strings.Split(query, "&")
	}
	return a
}

func (a address) String() string {
	if len(a.pairs) == 0 {
		return a.path + a.fragment
	}
	return a.path + "?" + strings.Join(a.pairs, "&") + a.fragment
}

// Read returns the parameters that an address has. A value that is not a line of text stays escaped.
func Read(text string) Values {
	values, pairs := Values{}, cutQuery(text).pairs
	for _, name := range Names {
		if at := slices.IndexFunc(pairs, named(name)); at >= 0 {
			values[name] = valueOf(pairs[at])
		}
	}
	return values
}

// Set gives an address these parameters, and removes those whose value is empty. Every other byte stays as it is,
// because a query that is parsed and rebuilt comes back reordered and escaped differently.
func Set(text string, values Values) string {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || len(values) == 0 || noPage.MatchString(trimmed) {
		return text
	}
	a := cutQuery(trimmed)
	for _, name := range Names {
		if value, given := values[name]; given {
			a.set(name, strings.TrimSpace(value))
		}
	}
	return a.String()
}

// SetParameter is Set for one parameter of any name.
func SetParameter(text, name, value string) string {
	a := cutQuery(text)
	a.set(name, value)
	return a.String()
}

func (a *address) set(name, value string) {
	// Not every server reads + as a space.
	pair := name + "=" + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	at := slices.IndexFunc(a.pairs, named(name))
	switch last := len(a.pairs) - 1; {
	case value == "":
		a.pairs = slices.DeleteFunc(a.pairs, named(name))
	case at >= 0:
		if valueOf(a.pairs[at]) != value {
			a.pairs[at] = pair
		}
		a.pairs = append(a.pairs[:at+1], slices.DeleteFunc(a.pairs[at+1:], named(name))...)
	case last >= 0 && a.pairs[last] == "": // The address ends in ? or &.
		a.pairs[last] = pair
	default:
		a.pairs = append(a.pairs, pair)
	}
}

func named(name string) func(pair string) bool {
	return func(pair string) bool {
		escaped, _, _ := strings.Cut(pair, "=")
		return unescape(escaped) == name
	}
}

func valueOf(pair string) string {
	_, escaped, _ := strings.Cut(pair, "=")
	return unescape(escaped)
}

func unescape(escaped string) string {
	value, err := url.QueryUnescape(escaped)
	if err != nil || !text.IsLine(value) {
		return escaped
	}
	return value
}
