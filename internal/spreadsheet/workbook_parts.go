package spreadsheet

import (
	"archive/zip"
	"encoding/xml"
	"path"
	"strings"

	"golang.org/x/net/html/charset"

	"terse/internal/fault"
)

// Excelize compares each sheet with each of the workbook's relationships.
const (
	maxSheets        = 256
	maxRelationships = 10_000
)

// parts holds a workbook's parts by nameOf.
type parts map[string]*zip.File

func partsOf(archive *zip.Reader) (parts, error) {
	found := parts{}
	for _, part := range archive.File {
		if found[nameOf(part)] != nil {
			return nil, errDamaged
		}
		found[nameOf(part)] = part
	}
	return found, nil
}

// beside returns the part that a relationship of another leads to, or nil.
func (p parts) beside(from, target string) *zip.File {
	if !strings.HasPrefix(target, "/") {
		target = path.Dir(from) + "/" + target
	}
	return p[strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(path.Clean(target), `\`, "/"), "/"))]
}

func decodePart(part *zip.File, into any) error {
	if part == nil || isStreamed(part) {
		return errDamaged
	}
	content, err := part.Open()
	if err != nil {
		return errDamaged
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	if decoder.CharsetReader = charset.NewReaderLabel; decoder.Decode(into) != nil {
		return errDamaged
	}
	return nil
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

// relationships returns those of a part by their ids. The empty name stands for the whole file.
func (p parts) relationships(name string) (map[string]relationship, error) {
	folder, file := path.Split(name)
	part, byID := p[folder+"_rels/"+file+".rels"], map[string]relationship{}
	if part == nil {
		return byID, nil
	}
	var listed struct{ Relationship []relationship }
	if err := decodePart(part, &listed); err != nil {
		return nil, err
	}
	for _, one := range listed.Relationship {
		if _, twice := byID[one.ID]; twice {
			return nil, errDamaged
		}
		byID[one.ID] = one
	}
	return byID, nil
}

// sheetParts returns the parts that the workbook's sheets may name, by the id that they would name them with.
func (p parts) sheetParts() (map[string]*zip.File, error) {
	roots, err := p.relationships("")
	if err != nil {
		return nil, err
	}
	var books []*zip.File
	for _, root := range roots {
		if strings.HasSuffix(root.Type, "/officeDocument") {
			books = append(books, p.beside("", root.Target))
		}
	}
	var book struct {
		Sheets []struct{} `xml:"sheets>sheet"`
	}
	if len(books) != 1 || decodePart(books[0], &book) != nil {
		return nil, errDamaged
	}
	if len(book.Sheets) > maxSheets {
		return nil, fault.New(fault.TooLarge,
			"This workbook has more sheets than the limit of %d. Save the sheet of links as “CSV UTF-8”.", maxSheets)
	}
	related, err := p.relationships(nameOf(books[0]))
	if err != nil {
		return nil, err
	}
	if len(roots)+len(related) > maxRelationships {
		return nil, swellsPast("10,000 parts")
	}
	byID := map[string]*zip.File{}
	for id, one := range related {
		byID[id] = p.beside(nameOf(books[0]), one.Target)
	}
	return byID, nil
}
