package site

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"terse/app/destination"
	"terse/app/slugs"
	"terse/internal/colour"
	"terse/internal/fault"
	"terse/internal/text"
)

// The limits of the values. MaxDocument is in characters.
const (
	MaxName     = 40
	MaxDocument = 100_000
	MaxListed   = 1000
	// MaxRequestBytes holds both documents, with every character three bytes long and escaped.
	MaxRequestBytes = 2 << 20
)

var (
	shortColour = regexp.MustCompile(`^#?([[:xdigit:]])([[:xdigit:]])([[:xdigit:]])$`)
	fileName    = regexp.MustCompile(`(?i)^\S+\.(md|markdown|txt|html?)$`)
)

func parseName(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", fault.New(fault.Invalid, "Give the service a name. It came with %s.", DefaultName).On(FieldName)
	}
	return text.Line(FieldName, "The name", typed, MaxName)
}

func parseAccent(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", nil
	}
	accent, err := colour.Parse(FieldAccent, shortColour.ReplaceAllString(typed, "$1$1$2$2$3$3"))
	if err != nil {
		return "", fault.New(fault.Invalid, "A colour is three or six hexadecimal digits, such as #1a2b3c, and %.20q is not.", typed).
			On(FieldAccent)
	}
	return colour.Hex(accent), nil
}

func parseSupportEmail(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", nil
	}
	return text.Email(FieldSupportEmail, typed)
}

func documentParser(field, label string) func(string) (string, error) {
	return func(typed string) (string, error) {
		markdown, err := text.Lines(field, label, strings.TrimPrefix(typed, "\ufeff"), MaxDocument)
		if fileName.MatchString(markdown) && !strings.Contains(markdown, "://") {
			return "", fault.New(fault.Invalid, "%q looks like the name of a file. Give its text instead.", markdown).On(field)
		}
		return markdown, err
	}
}

func parseSignUp(typed string) (string, error) {
	if rule := strings.ToLower(strings.TrimSpace(typed)); rule == SignUpOpen || rule == SignUpInvite {
		return rule, nil
	}
	return "", fault.New(fault.Invalid, "Sign-up is %s or %s, and not %.40q.", SignUpOpen, SignUpInvite, typed).On(FieldSignUp)
}

func parseDomain(typed string) (string, error) {
	name := strings.TrimPrefix(typed, "@")
	host, err := destination.Parse(name)
	if err != nil || strings.ContainsAny(name, "/:@*?#") || !strings.Contains(host.Host, ".") {
		return "", fault.New(fault.Invalid, "%.80q is not a domain. Give what follows the @ of an address, such as example.com.", typed)
	}
	return host.Host, nil
}

func parseReservedName(typed string) (string, error) {
	if name := strings.TrimPrefix(typed, "/"); slugs.IsReserved(name) {
		return slugs.Fold(name), nil
	} else if alias, err := slugs.ParseAlias(name); err == nil {
		return slugs.Fold(alias), nil
	}
	return "", fault.New(fault.Invalid, "No link can have the name %.80q. A name has 1 to %d letters, digits, - or _.", typed, slugs.MaxLength)
}

// listParser takes values between commas, semicolons, spaces or lines, and drops those that repeat.
func listParser(field string, parse func(string) (string, error)) func(string) (string, error) {
	return func(typed string) (string, error) {
		words := strings.FieldsFunc(typed, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
		if len(words) > MaxListed {
			return "", fault.New(fault.Invalid, "This list holds %s values at most, and that is %s.",
				humanize.Comma(MaxListed), humanize.Comma(int64(len(words)))).On(field)
		}
		var values []string
		for _, word := range words {
			value, err := parse(word)
			if err != nil {
				return "", fault.Blame(field, err)
			}
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		return strings.Join(values, "\n"), nil
	}
}
