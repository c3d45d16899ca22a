package spreadsheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/html/charset"

	"terse/internal/fault"
)

const (
	maxUnzipped = 200 << 20
	// Sheets and their strings are read from temporary files once they pass streamedFrom. Every other part is held in memory.
	streamedFrom = 1 << 20
	maxHeld      = 16 << 20
	// maxSwelling is several times what a real sheet reaches.
	maxSwelling = 100
	// Excelize keeps a record for each tag of a part that it holds, and for each shared string.
	maxHeldTags      = 500_000
	maxSharedStrings = 2_000_000
	maxRowsRead      = 10_000_000
)

// cacheRoot begins a part that excelize makes no records of, and that can rightly be large.
var cacheRoot = regexp.MustCompile(`^[^<]*(<\?xml[^>]*>\s*)?<(\w+:)?(pivotCacheRecords|externalLink)[\s>]`)

// rowOfCells is too long for a picture to hold by chance, and an external link has <cell> instead.
var rowOfCells = regexp.MustCompile(`(?s)<(\w+:)?row[\s>/].*<(\w+:)?c[\s>]`)

func swellsPast(limit string) error {
	return fault.New(fault.TooLarge, "Unzipped, this workbook swells past the limit of %s. Save the sheet of links as “CSV UTF-8”.", limit)
}

// nameOf is as excelize compares it.
func nameOf(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }

func holdsRows(part *zip.File) bool {
	return nameOf(part) == "xl/sharedstrings.xml" || strings.HasPrefix(nameOf(part), "xl/worksheets/sheet")
}

func isStreamed(part *zip.File) bool {
	return part.UncompressedSize64 > streamedFrom && holdsRows(part)
}

// checkSizes reads only the archive's directory.
func checkSizes(archive *zip.Reader) error {
	var total, held uint64
	for _, part := range archive.File {
		size := part.UncompressedSize64
		if total += size; !isStreamed(part) {
			held += size
		}
		switch {
		case size > maxUnzipped || total > maxUnzipped:
			return swellsPast(humanize.IBytes(maxUnzipped))
		case held > maxHeld:
			return swellsPast(humanize.IBytes(maxHeld) + " for what is not its rows")
		case size > maxHeld && size/maxSwelling > part.CompressedSize64:
			return swellsPast(humanize.Comma(maxSwelling) + " times its size")
		}
	}
	return nil
}

// survey finds what excelize would hold at one time.
type survey struct {
	strings, longestString, mostValues int64
	// overlaid holds the parts that have a hyperlink, a formula or a merged cell.
	overlaid map[*zip.File]bool
}

// checkContent also verifies each part's checksum, since excelize would end a damaged sheet early and say nothing.
func checkContent(archive *zip.Reader) (overlaid map[*zip.File]bool, err error) {
	found := survey{overlaid: map[*zip.File]bool{}}
	for _, part := range archive.File {
		if err := found.read(part); err != nil {
			return nil, orDamaged(err)
		}
	}
	// Every cell of a row may name the same string, and gets a copy of it.
	if found.longestString*found.mostValues > maxHeld {
		return nil, swellsPast(humanize.IBytes(maxHeld) + " for its widest row, filled with its longest text")
	}
	return found.overlaid, nil
}

func orDamaged(err error) error {
	if _, refused := fault.As(err); refused {
		return err
	}
	return errDamaged
}

func (s *survey) read(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if isStreamed(part) {
		return s.walk(part, content)
	}
	held, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	if bytes.Count(held, []byte("<")) > maxHeldTags && !cacheRoot.Match(held) {
		return swellsPast(humanize.Comma(maxHeldTags) + " tags in what is not its rows")
	}
	// A part of any name may be called a sheet.
	if holdsRows(part) || rowOfCells.Match(held) {
		return s.walk(part, bytes.NewReader(held))
	}
	return nil
}

// walk gives each row and each shared string an allowance of bytes, as a line of text has.
func (s *survey) walk(part *zip.File, content io.Reader) error {
	allowance := &io.LimitedReader{R: content, N: MaxRowBytes}
	decoder := xml.NewDecoder(allowance)
	decoder.CharsetReader = charset.NewReaderLabel
	var inRows bool
	var inCell, row, values, start int64
	for {
		token, err := decoder.Token()
		switch {
		case allowance.N == 0:
			return swellsPast(humanize.IBytes(MaxRowBytes) + " for one row")
		case s.strings > maxSharedStrings:
			return swellsPast(humanize.Comma(maxSharedStrings) + " different texts")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !inRows && inCell == 0:
			allowance.N, start = MaxRowBytes, decoder.InputOffset()
		}
		switch element := token.(type) {
		case xml.StartElement:
			switch element.Name.Local {
			case "c", "si":
				inCell++
			case "f", "hyperlink", "mergeCell":
				s.overlaid[part] = true
			case "v":
				values++
				s.mostValues = max(s.mostValues, values)
			case "row":
				// Excelize adds a row that is out of order to the one before it.
				if number := rowNumber(element, row); inCell == 0 && number > row {
					inRows, row, values, allowance.N = true, number, 0, MaxRowBytes
				}
			}
		case xml.EndElement:
			switch element.Name.Local {
			case "si":
				s.strings, s.longestString = s.strings+1, max(s.longestString, decoder.InputOffset()-start)
				inCell--
			case "c":
				inCell--
			case "sheetData":
				inRows = false
			}
		}
	}
}

func rowNumber(row xml.StartElement, before int64) int64 {
	if number, err := strconv.ParseInt(attribute(row, "r"), 10, 64); err == nil {
		return number
	}
	return before + 1
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// spend counts what was read against the whole workbook, whose sheets may each hold a million empty rows or repeat one long text.
func (w *Workbook) spend(rows, bytes int) error {
	w.rowsRead, w.bytesRead = w.rowsRead+rows, w.bytesRead+bytes
	switch {
	case w.rowsRead > maxRowsRead:
		return swellsPast(humanize.Comma(maxRowsRead) + " rows and hyperlinks on all of its sheets, with the empty rows")
	case w.bytesRead > maxUnzipped:
		return swellsPast(humanize.IBytes(maxUnzipped) + " of text")
	}
	return nil
}
