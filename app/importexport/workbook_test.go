package importexport

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// workbook has its links on the second sheet, beneath a title, in cells that hold numbers and dates.
func workbook(t testing.TB) string {
	book, day := excelize.NewFile(), time.Date(2040, time.February, 1, 0, 0, 0, 0, time.UTC)
	require.NoError(t, book.SetCellValue("Sheet1", "A1", "Read me first"))
	_, err := book.NewSheet("Links")
	require.NoError(t, err)
	for cell, row := range map[string][]any{
		"B1": {"Our links"}, "B3": {"Alias", "URL", "Title", "Expires"},
		"B4": {7, "a.com", "Té", day}, "B6": {"two", "b.com", 2040, day.Add(18 * time.Hour), "a note in the margin"},
		"B7": {"three", "c.com", nil, day},
	} {
		require.NoError(t, book.SetSheetRow("Links", cell, &row))
	}
	for cell, style := range map[string]*excelize.Style{
		"B4": {CustomNumFmt: new("000")}, "E4": {NumFmt: 14}, "E6": {NumFmt: 22}, "E7": {CustomNumFmt: new(`[$-407]dd/mm/yy`)},
	} {
		id, err := book.NewStyle(style)
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("Links", cell, cell, id))
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	return file.String()
}

func TestAWorkbookIsReadAsItIsShown(t *testing.T) {
	lines, err := readLinks(workbook(t))
	require.NoError(t, err)
	require.Equal(t, []string{
		"4 a.com 007 Té 2040-02-01 23:59:59", "6 b.com two 2040 2040-02-01 18:00:00", "7 c.com three 2040-02-01 23:59:59",
	}, lines)
}

// withPart is a workbook with one part replaced. A claimed size other than 0 stands in the directory.
func withPart(t testing.TB, original, name, content string, claimed uint64) string {
	parts, err := zip.NewReader(strings.NewReader(original), int64(len(original)))
	require.NoError(t, err)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range parts.File {
		if part.Name != name {
			require.NoError(t, archive.Copy(part))
		}
	}
	create := archive.CreateHeader
	if claimed > 0 {
		create = archive.CreateRaw
	}
	part, err := create(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: claimed, CompressedSize64: uint64(len(content))})
	require.NoError(t, err)
	_, err = io.WriteString(part, content)
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	return file.String()
}

const linksSheet = "xl/worksheets/sheet2.xml"

func TestAWorkbooksOtherPartsAreNotHeldAgainstIt(t *testing.T) {
	book := workbook(t)
	want, err := readLinks(book)
	require.NoError(t, err)
	cached := "<sheetData>" + strings.Repeat(`<row r="1"><cell><v>1</v></cell></row>`, 50_000) + "</sheetData>"
	for name, content := range map[string]string{
		"xl/pivotCache/pivotCacheRecords1.xml": "<?xml version=\"1.0\"?>\n<pivotCacheRecords>" +
			strings.Repeat(`<x v="1"/>`, 600_000) + "</pivotCacheRecords>",
		"xl/externalLinks/externalLink1.xml": "<externalLink>" + cached + cached + "</externalLink>",
		"xl/vbaProject.bin":                  "\xd0\xcf\x00Dim sheetData <",
		"xl/worksheets/sheet1.xml":           `<?xml version="1.0" encoding="windows-1252"?><worksheet><sheetData/></worksheet>`,
	} {
		got, err := readLinks(withPart(t, book, name, content, 0))
		require.NoError(t, err, name)
		require.Equal(t, want, got, name)
	}
}

func TestAWorkbookThatListsASheetAgainIsRefused(t *testing.T) {
	for times, cause := range map[int]string{2: "damaged", 1000: "more sheets than the limit of 256"} {
		listed := `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
			xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>`
		for i := range times {
			listed += fmt.Sprintf(`<sheet name="Copy %d" sheetId="%[1]d" r:id="rId1"/>`, i+1)
		}
		_, err := readLinks(withPart(t, workbook(t), "xl/workbook.xml", listed+"</sheets></workbook>", 0))
		require.ErrorContains(t, err, cause)
	}
}

func TestAWorkbookThatSwellsIsRefused(t *testing.T) {
	book, row := workbook(t), `<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a.com</t></is></c></row>`
	for cause, file := range map[string]string{
		"200 MiB":      withPart(t, book, linksSheet, "tiny", 1<<40),
		"100 times":    withPart(t, book, linksSheet, strings.Repeat(" ", 17<<20), 0),
		"16 MiB":       withPart(t, book, "xl/styles.xml", "tiny", 17<<20),
		"damaged":      withPart(t, book, linksSheet, "not what it claims", 5),
		"200 columns":  withPart(t, book, linksSheet, `<sheetData>`+row+`<row><c r="XFD2"><v>1</v></c></row></sheetData>`, 0),
		"for one row":  withPart(t, book, linksSheet, "<sheetData>"+strings.Repeat(`<row r="1"><c><v>1</v></c></row>`, 50_000)+"</sheetData>", 0),
		"500,000 tags": withPart(t, book, "xl/styles.xml", strings.Repeat("<xf/>", 500_001), 0),
		"its longest text": withPart(t,
			withPart(t, book, linksSheet, "<sheetData><row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 200)+"</row></sheetData>", 0),
			"xl/sharedStrings.xml", "<sst><si><t>"+strings.Repeat("x", 100_000)+"</t></si></sst>", 0),
		"1,000,000 hyperlinks": withPart(t, book, linksSheet,
			"<worksheet><sheetData>"+row+`</sheetData><hyperlink ref="A1:Z1000000"/></worksheet>`, 0),
		"is damaged": withPart(t, book, linksSheet, "<sheetData>"+row+"<row><c>", 0),
		"more text than": withPart(t,
			withPart(t, book, linksSheet, "<sheetData>"+strings.Repeat(row, 2000)+"</sheetData>", 0), "xl/sharedStrings.xml",
			`<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>`+strings.Repeat("x", 30_000)+"</t></si></sst>", 0),
	} {
		_, err := readLinks(file)
		assert.ErrorContains(t, err, cause)
	}
}

func TestAnEndMergedDownwardCountsForEachOfItsRows(t *testing.T) {
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetCol("Sheet1", "A1", &[]string{"url", "a.com", "b.com", "", "c.com"}))
	require.NoError(t, book.SetSheetCol("Sheet1", "B1", &[]string{"expires", "2040-01-31"}))
	require.NoError(t, book.MergeCell("Sheet1", "B2", "B4"))
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	lines, err := readLinks(file.String())
	require.NoError(t, err)
	require.Equal(t, []string{"2 a.com 2040-01-31 23:59:59", "3 b.com 2040-01-31 23:59:59", "5 c.com"}, lines)
}
