package utm

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSetTouchesOnlyItsOwnParameters(t *testing.T) {
	news := Values{Source: "news"}
	for _, row := range []struct {
		typed  string
		values Values
		want   string
	}{
		{"https://example.com", news, "https://example.com?utm_source=news"},
		{" example.com/a ", news, "example.com/a?utm_source=news"},
		{"https://example.com/a?", news, "https://example.com/a?utm_source=news"},
		{"https://example.com/a?b=1&", news, "https://example.com/a?b=1&utm_source=news"},
		{"https://example.com/#/route?utm_source=old", news, "https://example.com/?utm_source=news#/route?utm_source=old"},
		{
			"HTTPS://Bücher.example/%7e/../a b?z=%2f&a=1+2;c&&flag&z=%zz&q=?#",
			news, "HTTPS://Bücher.example/%7e/../a b?z=%2f&a=1+2;c&&flag&z=%zz&q=?&utm_source=news#",
		},
		{"https://example.com/?b=2&utm%5Fsource=old&a=1&utm_source=older", news, "https://example.com/?b=2&utm_source=news&a=1"},
		{
			"https://example.com/?xutm_source=1&utm_sources=2&UTM_SOURCE=3",
			news, "https://example.com/?xutm_source=1&utm_sources=2&UTM_SOURCE=3&utm_source=news",
		},
		{"https://example.com/?utm_term=a+b&utm_medium=x", Values{Term: "a b"}, "https://example.com/?utm_term=a+b&utm_medium=x"},
		{
			"https://example.com/", Values{Content: "a&b=c #1+é", Source: " s "},
			"https://example.com/?utm_source=s&utm_content=a%26b%3Dc%20%231%2B%C3%A9",
		},
		{"https://example.com/?utm_source=old#top", Values{Source: ""}, "https://example.com/#top"},
		{"https://example.com/?a&utm_source&b", Values{Source: ""}, "https://example.com/?a&b"},
		{"https://example.com/?", Values{Source: ""}, "https://example.com/?"},
		{"", news, ""},
	} {
		require.Equal(t, row.want, Set(row.typed, row.values), row.typed)
	}
}

func TestWhatIsReadCanBeSetAgainWithoutChange(t *testing.T) {
	const address = "https://example.com/?utm_term=a+b&utm_source=caf%c3%a9&utm_medium=%FF%0A&utm_content=100%#utm_campaign=no"
	values := Read(address)
	require.Equal(t, Values{Term: "a b", Source: "café", Medium: "%FF%0A", Content: "100%"}, values)
	require.Equal(t, address, Set(address, values))
}
