package importexport

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"terse/internal/spreadsheet"
)

func section(file string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(file), 0, int64(len(file)))
}

// readLinks gives each row as its number and what was read, or why it is skipped.
func readLinks(file string) (lines []string, err error) {
	var rows []spreadsheet.Row
	layout, err := readTable(context.Background(), section(file), func(row spreadsheet.Row) error {
		rows = append(rows, row)
		return nil
	})
	if err == nil {
		err = layout.Check()
	}
	if err != nil {
		return nil, err
	}
	reader, err := newRowReader(layout)
	for _, row := range rows {
		link, _, refusal := reader.read(row)
		parts := []string{fmt.Sprint(row.Number), link.LongURL}
		for _, name := range link.Names {
			parts = append(parts, name.Text)
		}
		parts = append(append(parts, link.Title), link.Tags...)
		if !link.ExpiresAt.IsZero() {
			parts = append(parts, link.ExpiresAt.Format(time.DateTime))
		}
		if refusal != nil {
			parts = []string{parts[0], "skipped"}
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	return lines, err
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// savedFiles are ways to save a few links, with how each must be read. Lines are joined by " / ".
var savedFiles = map[string]string{
	"url,alias,title\na.com/?x,tea,\"Té, \"\"hot\"\"\"":                  `2 a.com/?x tea Té, "hot"`,
	"\ufeffURL ;Alias;TITLE\r\na.com/1,2;tea;Té, hot\r\n;;\r\n":          "2 a.com/1,2 tea Té, hot",
	utf16("url\talias\ttitle\r\na.com\t\tTé 茶\r\n"):                      "2 a.com Té 茶",
	"url,title\ra.com,One\r\rb.com,Two\r":                                "2 a.com One / 4 b.com Two",
	"sep=;\nMy links\nSource;Bitly\n\nLong URL;Title\n   \na.com;One\n":  "7 a.com One",
	"url, title, tags\na.com, \"One, two\", \"x, y\"\n":                  "2 a.com One, two x y",
	"url,title,\na.com,\"Two\nlines\",\nb.com,5\" disk,\nc.com,3\" disk": `2 a.com Two lines / 3 b.com 5" disk / 4 c.com 3" disk`,
	"title,url\n\"Open,a.com\nNext,b.com\n\"Last\",c.com\n":              "2 skipped / 3 b.com Next / 4 c.com Last",

	"url" + strings.Repeat(",", 999) + "\na.com" + strings.Repeat(",", 999) +
		"\nb.com" + strings.Repeat(",", 999) + "x": "2 a.com / 3 skipped",
	"url,title\na.com/1,2,One\n": "2 skipped",

	"https://a.com/@1,2\nhttps://b.com/@3,4\n":                   "1 https://a.com/@1,2 / 2 https://b.com/@3,4",
	"url\nhttps://a.com/1,2;3\n\"b.com/4,5\"\n":                  "2 https://a.com/1,2;3 / 3 b.com/4,5",
	"https://a.com,My title\nhttps://b.com,Yours":                "1 https://a.com / 2 https://b.com",
	"one\thttps://a.com\ntwo\thttps://b.com\n":                   "1 https://a.com / 2 https://b.com",
	"Name;Ziel\nEins;https://a.com\n":                            "2 https://a.com",
	"url,alias,utm.source\na.com,tea,news\n":                     "2 a.com?utm_source=news tea",
	"Name,Ziel\nHome,https://a.com\nStatus,\nBlog,https://b.com": "2 https://a.com / 3 skipped / 4 https://b.com",
	"Saved from https://s.io\nLink,Title\nhttps://a.com,One\n":   "3 https://a.com One",
	"Name,Website\nWalmart,walmart.com\nTarget,target.com":       "2 walmart.com / 3 target.com",
	"Account,https://s.io/me\nLink,Title\nhttps://a.com,One":     "3 https://a.com One",
	"Account,https://s.io/me\n\nurl\nhttps://a.com":              "4 https://a.com",
	"Link,Title\nhttps://a.com/long,One\n":                       "2 https://a.com/long One",

	"url,source\na.com,newsletter\n":                        "2 a.com",
	"url,tags\na.com,x|y\n":                                 "2 a.com x|y",
	"shortUrl,longUrl,tags,visits\ns.io/a/?q,a.com,x|y,1\n": "2 a.com a x y",

	"url,expires\na.com,31.01.2040\nb.com,01.02.2040 6:30 pm\n":             "2 a.com 2040-01-31 23:59:59 / 3 b.com 2040-02-01 18:30:00",
	"url,expires\na.com,2040-01-31 12:00:00 +0530\nb.com,\"Jan 5, 2040\"\n": "2 a.com 2040-01-31 06:30:00 / 3 b.com 2040-01-05 23:59:59",
	"url,expires\na.com,51166\nb.com,51166.75\nc.com,Never\nd.com,1/2/40\n": "2 a.com 2040-01-31 23:59:59 / " +
		"3 b.com 2040-01-31 18:00:00 / 4 c.com / 5 skipped",

	` [{"long_url": "a.com", "tags": ["x", "y"], "title": null}, {"url": "b.com", "password_hash": "withheld"}]`: "1 a.com x y / 2 skipped",

	"https://a.com/a;one\nhttps://a.com/b;two":                  "1 https://a.com/a one / 2 https://a.com/b two",
	"https://a.com/a,one\nhttps://a.com/b\nhttps://a.com/c,c-3": "1 https://a.com/a one / 2 https://a.com/b / 3 https://a.com/c c-3",
	"https://a.com/?c=red,blue\nhttps://a.com/?c=tan,teal":      "1 https://a.com/?c=red,blue / 2 https://a.com/?c=tan,teal",

	"url,alias,title,expires,password\na.com,NULL,NULL,NULL,\\N\nb.com,b,\"NULL\",0,No": "2 a.com / 3 b.com b NULL",

	"url,expires\na.com,2211580800\nb.com,2211580800500": "2 a.com 2040-01-31 00:00:00 / 3 b.com 2040-01-31 00:00:00",
	"pragma.com\nBrochure.pdf\na.com/b.pdf":              "1 pragma.com / 2 skipped / 3 a.com/b.pdf",

	"url,tags\na.com,\"[{\"\"name\"\": \"\"x\"\"}, \"\"y\"\"]\"\nb.com,[draft]": "2 a.com x y / 3 b.com [draft]",
	"url,status\na.com,Disabled\nb.com,expired\nc.com,used_up\nd.com,Active":    "2 skipped / 3 skipped / 4 skipped / 5 d.com",
	"-- my links\nurl,notes\na.com,\"One\nCREATE TABLE two\"":                   "3 a.com",

	`{"url": "a.com", "title": "NULL", "password": false}` + "\n" + `{"url": "b.com", "password": true}`: "1 a.com NULL / 2 skipped",
	`{"groups": [{"id": 1}], "result": {"mine": [{"url": "a.com"}]}}`:                                    "1 a.com",
	`["https://a.com", "b.com"]`: "1 https://a.com / 2 b.com",
}

// refusedFiles are files that must be refused whole, with words from the reason.
var refusedFiles = map[string]string{
	"url,title\na.com,Caf\xe9\n":                                    "Line 2 is not valid UTF-8",
	"\ufeffurl,title\na.com,Caf\xe9\n":                              "Line 2 is not valid UTF-8",
	utf16("url\na.com/") + "\x00\xd8x\x00":                          "Line 2 is not valid UTF-16",
	utf16("url\na.com")[2:]:                                         "not text",
	"\xd0\xcf\x11\xe0 an old workbook":                              ".xls",
	"PK\x03\x04 cut short":                                          "damaged",
	`[{"url": "a.com"}, {"url":`:                                    "item 2",
	`[{"url": "a.com"}] [{"url": "b.com"}]`:                         "after its list",
	`[{"url": "a.com"}`:                                             "item 2",
	"[{\"url\": \"a.com\", \"title\": \"\xe9\"}]":                   "not valid UTF-8",
	"Link,Custom Link,Title\nbit.ly/a,bit.ly/b,One\n":               "No column",
	"From,To\nhttps://a.com,https://b.com\n":                        "No column",
	"url,expires\na.com,13/1/2040\nb.com,1/13/2040\nc.com,1/2/2040": "1/2/2040 in row 4",
	`[{"url": "` + strings.Repeat("a", 2<<20) + `"}]`:               "Item 1 is longer",
	"url" + strings.Repeat("\n", 2_000_001) + "a.com":               "2,000,000",
	"url" + strings.Repeat(",x", 200) + "\na.com":                   "200 columns",

	"-- phpMyAdmin SQL Dump\n-- https://www.phpmyadmin.net/\n\nSET SQL_MODE = 1;": "as CSV",
	"/* links */\nINSERT INTO `yourls_url` VALUES ('a','https://a.com');":         "SQL dump",
	"url,notes\na.com,\"" + strings.Repeat("b.com,inside\n", 100_000) + "\"\n":    "Row 2 has a quoted cell",
	`{"links": [{"url": "a.com"}`:             "item 2",
	"// Saved today\n" + `[{"url": "a.com"}]`: "a comment",
	`{"error": "Unauthorized"}`:               "no rows",
	strings.Repeat(`{"a":`, 100):              "nested deeper",
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for file, want := range savedFiles {
		lines, err := readLinks(file)
		assert.NoError(t, err, "%q", file)
		assert.Equal(t, want, strings.Join(lines, " / "), "%q", file)
	}
	for file, cause := range refusedFiles {
		_, err := readLinks(file)
		assert.ErrorContains(t, err, cause, "%.200q", file)
	}
}

func TestAStrayQuotationMarkInALongFileCostsOneRow(t *testing.T) {
	lines, err := readLinks("url,title\na.com,\"Open\n" + strings.Repeat("b.com,\""+strings.Repeat("x", 200)+"\"\n", 6000))
	require.NoError(t, err)
	require.Len(t, lines, 6001)
	require.Equal(t, "2 skipped", lines[0])
}

func TestReadingEndsWithItsContext(t *testing.T) {
	for format, file := range map[string]string{
		"CSV":  strings.Repeat("a.com\n", 100_000),
		"JSON": "[" + strings.Repeat(`{"url": "a.com"},`, 100_000) + "{}]",
		"xlsx": withPart(t, workbook(t), linksSheet,
			"<sheetData>"+strings.Repeat(`<row><c t="inlineStr"><is><t>a.com</t></is></c></row>`, 10_000)+"</sheetData>", 0),
	} {
		ctx, hangUp := context.WithCancel(t.Context())
		taken := 0
		_, err := readTable(ctx, section(file), func(spreadsheet.Row) error {
			taken++
			hangUp()
			return nil
		})
		hangUp()
		require.ErrorIs(t, err, context.Canceled, format)
		require.Less(t, taken, 5000, format)
	}
}

func TestCountsAsSpreadsheetsShowThem(t *testing.T) {
	for _, text := range []string{"2041", "2,041", "2.041", "2\u00a0041", "2’041", "2041.0", "2.041,00", "2.041E+03", "２０４１"} {
		count, counted := parseCount(text)
		require.True(t, counted, text)
		require.EqualValues(t, 2041, count, text)
	}
	for _, text := range []string{"-1", "2.5", "2,04", "NaN", "Inf", "1e30", "2k", "#N/A"} {
		_, counted := parseCount(text)
		require.False(t, counted, text)
	}
}
