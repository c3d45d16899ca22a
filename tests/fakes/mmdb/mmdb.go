// Package mmdb writes tiny MaxMind DB files, in place of those that geolocation companies publish.
package mmdb

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Text encodes a string of up to 28 bytes.
func Text(text string) string { return string([]byte{0x40 | byte(len(text))}) + text }

// Map encodes keys, each followed by its encoded value.
func Map(pairs ...string) string {
	encoded := string([]byte{0xe0 | byte(len(pairs)/2)})
	for i := 0; i < len(pairs); i += 2 {
		encoded += Text(pairs[i]) + pairs[i+1]
	}
	return encoded
}

// FlatCity is a record as ip-location-db lays it out.
func FlatCity(country, region, city string) string {
	return Map("city", Text(city), "country_code", Text(country), "state1", Text(region), "state2", Text("A district"))
}

// NestedCity is a record as GeoLite2 and DB-IP lay it out.
func NestedCity(country, region, city string) string {
	named := func(name string) string { return Map("names", Map("de", Text("Auf Deutsch"), "en", Text(name))) }
	const arrayOfTwo = "\x02\x04"
	return Map("city", named(city), "country", Map("iso_code", Text(country)), "subdivisions", arrayOfTwo+named(region)+named("A district"))
}

// Write makes an IPv4 database that gives 0.0.0.0/1 the first record, and 128.0.0.0/1 the second if there is one.
func Write(t testing.TB, records ...string) string {
	t.Helper()
	// The tree is one node of two 24-bit pointers. 1 points at nothing, and 17 at the first byte of data.
	tree, data := []byte{0, 0, 1, 0, 0, 1}, ""
	for i, record := range records {
		pointer := 17 + len(data)
		tree[3*i+1], tree[3*i+2] = byte(pointer>>8), byte(pointer)
		data += record
	}
	metadata := "\xab\xcd\xefMaxMind.com" +
		Map("node_count", "\xc1\x01", "record_size", "\xa1\x18", "ip_version", "\xa1\x04", "binary_format_major_version", "\xa1\x02")
	path := filepath.Join(t.TempDir(), "places.mmdb")
	require.NoError(t, os.WriteFile(path, []byte(string(tree)+strings.Repeat("\x00", 16)+data+metadata), 0o600))
	return path
}
