package destination_test

import (
	"cmp"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/stretchr/testify/require"

	"terse/app/destination"
	"terse/internal/fault"
)

// accepted maps what is typed to its Text, Location, Host, Path and Port.
var accepted = map[string][5]string{
	"https://example.com/p?draft#part-2": {"", "", "example.com", "/p?draft"},
	"https://example.com/?f[a]=m&c=a|b":  {"", "", "example.com", "/?f[a]=m&c=a|b"},
	"HTTP://Example.COM.:80/a/../%7e%zz": {"", "", "example.com", "/%7e%zz"},
	`https://example.com/a\b@c`:          {"", "", "example.com", "/a/b@c"},
	"https://example.com?to=a@b:c":       {"", "", "example.com", "/?to=a@b:c"},
	"https://A_b.example.com":            {"", "", "a_b.example.com", "/"},
	"http://0x8.8.2056/":                 {"", "", "8.8.8.8", "/"},
	"http://[2606:4700:0::1111]:81":      {"", "", "[2606:4700::1111]", "/", "81"},
	"https://example.com/a%20b/c d?é#é":  {"", "https://example.com/a%20b/c%20d?%C3%A9#%C3%A9", "example.com", "/a%20b/c%20d?%C3%A9"},
	"https://Bücher.example.com:443/neu": {"", "https://xn--bcher-kva.example.com:443/neu", "xn--bcher-kva.example.com", "/neu"},
	"https://b%C3%BCcher.example.com":    {"", "https://xn--bcher-kva.example.com", "xn--bcher-kva.example.com", "/"},
	"https://faß。example.com":            {"", "https://xn--fa-hia.example.com", "xn--fa-hia.example.com", "/"},
	" \texample.com/a\r\n":               {"https://example.com/a", "", "example.com", "/a"},
	"example.com:8080/a":                 {"https://example.com:8080/a", "", "example.com", "/a", "8080"},
	"example.com/?u=http://example.org":  {"https://example.com/?u=http://example.org", "", "example.com", "/?u=http://example.org"},
	"localhost:3000":                     {"https://localhost:3000", "", "localhost", "/", "3000"},
	"wiki:8080/a":                        {"https://wiki:8080/a", "", "wiki", "/a", "8080"},
}

// refused maps what is typed to words of the refusal.
var refused = map[string]string{
	" ":                            "Enter a web address",
	"mailto:team@example.com":      "mailto",
	"JavaScript:alert(1)":          "javascript",
	"tel:5550100":                  "tel",
	"com.example.app://item/7":     "com.example.app",
	"http:example.com":             "http://",
	"https:/example.com":           "https://",
	`https:\\example.com`:          "https://",
	"https:///example.com":         "no host",
	"//example.com":                "no host",
	"https://:443/":                "no host",
	`https://example.com\a`:        "backslash",
	`https://example.com\@a.org`:   "backslash",
	"https://pat:pw@example.com":   "user name",
	"https://@example.com":         "user name",
	"team@example.com":             "user name",
	"https://example.com/a\r\nb:c": "control character",
	"https://exam\tple.com":        "control character",
	"https://example.com/\x00":     "control character",
	"https://example.com/\u0085a":  "control character",
	"https://example.com/\xff":     "UTF-8",
	"not a url":                    "not a valid host",
	"https://example.com:65536":    "not a valid host",
	"https://example..com":         "not a valid host",
	"https://example.com,":         "not a valid host",
	"https://.":                    "not a valid host",
	"https://256.1.1.1":            "not a valid host",
	"https://8.8.8.-1":             "not a valid host",
	"https://[[2606:4700::1]]":     "not a valid host",
	"https://[fe80::1%25eth0]":     "not a valid host",

	"https://" + strings.Repeat("a.", 127) + "com": "not a valid host",
}

func TestParseKeepsWhatWasTyped(t *testing.T) {
	for typed, want := range accepted {
		got, err := destination.Parse(typed)
		require.NoError(t, err, typed)
		text := cmp.Or(want[0], typed)
		require.Equal(t, destination.URL{Text: text, Location: cmp.Or(want[1], text), Host: want[2], Path: want[3], Port: want[4]}, got)
	}
}

func TestParseNamesTheCauseOfARefusal(t *testing.T) {
	for typed, cause := range refused {
		_, err := destination.Parse(typed)
		require.True(t, fault.Is(err, fault.Invalid), "%q gave %v", typed, err)
		require.ErrorContains(t, err, cause, typed)
	}
}

func TestLengthIsLimitedInBytes(t *testing.T) {
	const start = "https://example.com/é"
	longest := start + strings.Repeat("a", destination.MaxBytes-len(start))
	_, err := destination.Parse(longest)
	require.NoError(t, err)
	_, err = destination.Parse(longest + "a")
	require.ErrorContains(t, err, "8,192 bytes")
}

func TestPrivateSeesThroughEverySpelling(t *testing.T) {
	for private, hosts := range map[bool]string{
		true: `127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 127.0.0.1. １２７。０。０。１ %31%32%37.1 0 0.0.0.0
			10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255
			[::] [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:a00:1] [::10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::]
			[fe80::1] [fd00::1] [ff02::1] localhost LOCALHOST. ⓛocalhost app.localhost localhost.localdomain
			wiki wiki. printer.local db.internal nas.lan home.arpa router.home.arpa`,
		false: `example.com example.com. 8.8.8.8 134744072 172.32.0.1 [2606:4700::1111] localhost.example.com
			local.example.com example.milan 10.example.com`,
	} {
		for host := range strings.FieldsSeq(hosts) {
			parsed, err := destination.Parse("http://" + host + ":8080/a")
			require.NoError(t, err, host)
			require.Equal(t, private, parsed.Private(), host)
		}
	}
}

func TestLocationOfPlainTextAllocatesNothing(t *testing.T) {
	require.Zero(t, testing.AllocsPerRun(10, func() { destination.Location("https://example.com:8080/a%20b?c#d") }))
}

// FuzzParse holds that the host that is judged is the host that a visitor reaches.
func FuzzParse(f *testing.F) {
	for typed := range accepted {
		f.Add(typed)
	}
	for typed := range refused {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		got, err := destination.Parse(typed)
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid))
			return
		}
		require.True(t, strings.HasSuffix(got.Text, strings.TrimSpace(typed)))
		require.Regexp(t, `^(?i:https?)://[!-~]+$`, got.Location)
		require.Equal(t, got.Location, destination.Location(got.Text))

		again, err := destination.Parse(got.Text)
		require.NoError(t, err)
		require.Equal(t, got, again)

		reached, err := whatwg.ParseRef("https://s.example.com/code", got.Location)
		require.NoError(t, err)
		require.Equal(t, got.Host, strings.TrimSuffix(reached.Hostname(), "."))
		require.Equal(t, got.Path, reached.Pathname()+reached.Search())
	})
}
