package importexport

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func TestAWorkbooksHyperlinksAreItsDestinations(t *testing.T) {
	const first = "Sheet1"
	book := excelize.NewFile()
	for cell, text := range map[string]string{
		"A1": "URL", "B1": "Title", "A2": "Brochure.pdf", "A3": "Local.pdf", "A4": "Inside.pdf", "A5": "https://a.com",
		"A6": "b.com", "B6": "Ours", "B8": "eight", "B9": "nine", "A10": "Far.pdf",
	} {
		require.NoError(t, book.SetCellValue(first, cell, text))
	}
	for cell, target := range map[string]string{
		"A2": "https://a.com/files/brochure.pdf", "A3": "Local.pdf", "A5": "https://a.com/", "B6": "https://c.com/",
		"A20": "https://cleared.com/",
	} {
		require.NoError(t, book.SetCellHyperLink(first, cell, target, "External"))
	}
	require.NoError(t, book.SetCellHyperLink(first, "A4", "Sheet1!A1", "Location"))
	require.NoError(t, book.SetCellFormula(first, "A7", `HYPERLINK("https://a.com/?q=""7"",8", "Seven.pdf")`))
	require.NoError(t, book.SetCellFormula(first, "A8", `HYPERLINK("https://a.com/" & B8,"Open")`,
		excelize.FormulaOpts{Type: new(excelize.STCellFormulaTypeShared), Ref: new("A8:A9")}))
	require.NoError(t, book.SetCellFormula(first, "A10", `HYPERLINK(VLOOKUP(B10,C:D,2),"Far.pdf")`))
	file, err := book.WriteToBuffer()
	require.NoError(t, err)

	lines, err := readLinks(file.String())
	require.NoError(t, err)
	require.Equal(t, []string{
		"2 https://a.com/files/brochure.pdf", "3 skipped", "4 skipped", "5 https://a.com", "6 b.com Ours", `7 https://a.com/?q="7",8`,
		"8 https://a.com/eight eight", "9 https://a.com/nine nine", "10 skipped",
	}, lines)
}
