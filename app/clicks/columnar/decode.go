package columnar

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"terse/app/clicks"
	"terse/internal/panics"
	"terse/models"
)

var errDamaged = errors.New("a block of clicks is damaged")

var dimensionColumns = [clicks.Dimensions]string{
	clicks.Country: "country", clicks.Referrer: "referrer", clicks.Device: "device", clicks.Browser: "browser", clicks.System: "system",
	clicks.Destination: "destination", clicks.Source: "source", clicks.Region: "region", clicks.City: "city",
}

// Coded is a column that has each of its values once, and for each row an index into them.
type Coded[T any] struct {
	Values  []T
	Indexes []int32
}

// At is a row's value.
func (c *Coded[T]) At(row int) T { return c.Values[c.Indexes[row]] }

// Wanted says which columns to decode, beside the times, the links and the weights.
type Wanted struct {
	Dimensions       [clicks.Dimensions]bool
	Visitors, Nonces bool
}

// Everything is every column.
func Everything() Wanted {
	wanted := Wanted{Visitors: true, Nonces: true}
	for dimension := range wanted.Dimensions {
		wanted.Dimensions[dimension] = true
	}
	return wanted
}

// Block is a decoded block. Decoding into it again uses its buffers again.
type Block struct {
	Day int64
	// Times are in milliseconds from the Unix epoch.
	Times            []int64
	Visitors, Nonces []int32
	Links            Coded[int64]
	// These three are each row's clicks.Click.Weight.
	Clicks, Unnumbered, Bots Coded[int64]
	Names                    [clicks.Dimensions]Coded[string]
	// FromNewer says that the block has a column which this version does not know.
	FromNewer bool
}

// Len is the number of rows.
func (b *Block) Len() int { return len(b.Times) }

// Weight is what a row counts as.
func (b *Block) Weight(row int) clicks.Figures {
	return clicks.Figures{Clicks: b.Clicks.At(row), Visitors: b.Unnumbered.At(row), Bots: b.Bots.At(row)}
}

// Click is a row of a block that was decoded with Everything.
func (b *Block) Click(row int) clicks.Click {
	click := clicks.Click{
		LinkID: b.Links.At(row), At: time.UnixMilli(b.Times[row]).UTC(), Visitor: b.Visitors[row], Nonce: b.Nonces[row], Weight: b.Weight(row),
	}
	for dimension := range b.Names {
		click.Profile[dimension] = b.Names[dimension].At(row)
	}
	return click
}

// Decode reads a stored block. A column that the block lacks is zero or empty in every row. Any failure is a clicks.Unreadable.
func (b *Block) Decode(stored *models.ClickBlock, wanted Wanted) error {
	if checksum(stored.Content) != stored.Checksum || panics.Catch(func() error { return b.decode(stored, wanted) }) != nil {
		return clicks.Unreadable{WorkspaceID: stored.WorkspaceID, Day: stored.Day, BlockID: stored.ID}
	}
	return nil
}

func (b *Block) decode(stored *models.ClickBlock, wanted Wanted) error {
	file, err := parquet.OpenFile(bytes.NewReader(stored.Content), int64(len(stored.Content)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileSchema(schema()))
	if err != nil {
		return err
	}
	if len(file.RowGroups()) != 1 || file.NumRows() != stored.RowCount {
		return errDamaged
	}
	b.Day = stored.Day
	d := decoder{file: file, rows: int(stored.RowCount)}
	b.FromNewer = slices.ContainsFunc(file.Root().Columns(), func(column *parquet.Column) bool {
		_, known := schema().Lookup(column.Name())
		return !known
	})
	b.Times = numbers(&d, "time", b.Times, (*encoding.Values).Int64)
	coded(&d, "link", &b.Links, appendNumbers)
	coded(&d, "clicks", &b.Clicks, appendNumbers)
	coded(&d, "unnumbered_visitors", &b.Unnumbered, appendNumbers)
	coded(&d, "bots", &b.Bots, appendNumbers)
	if wanted.Visitors {
		b.Visitors = numbers(&d, "visitor", b.Visitors, (*encoding.Values).Int32)
	}
	if wanted.Nonces {
		b.Nonces = numbers(&d, "nonce", b.Nonces, (*encoding.Values).Int32)
	}
	for dimension, name := range dimensionColumns {
		if wanted.Dimensions[dimension] {
			coded(&d, name, &b.Names[dimension], appendTexts)
		}
	}
	return d.err
}

// decoder remembers its first failure.
type decoder struct {
	file *parquet.File
	rows int
	err  error
}

// pages visits a column's pages, and reports whether the block has that column.
func (d *decoder) pages(name string, visit func(parquet.Page)) bool {
	column := d.file.Root().Column(name)
	if column == nil {
		return false
	}
	pages := d.file.RowGroups()[0].ColumnChunks()[column.Index()].Pages()
	defer pages.Close()
	for read := 0; read != d.rows && d.err == nil; {
		var page parquet.Page
		if page, d.err = pages.ReadPage(); errors.Is(d.err, io.EOF) {
			d.err = errDamaged
		} else if d.err == nil {
			read += int(page.NumRows())
			visit(page)
			parquet.Release(page)
		}
	}
	return true
}

func numbers[T int32 | int64](d *decoder, name string, into []T, of func(*encoding.Values) []T) []T {
	into = slices.Grow(into[:0], d.rows)
	if !d.pages(name, func(page parquet.Page) { into = append(into, of(new(page.Data()))...) }) {
		into = into[:d.rows]
		clear(into)
	}
	return into
}

func coded[T any](d *decoder, name string, into *Coded[T], appendValues func([]T, encoding.Values) []T) {
	into.Values, into.Indexes = into.Values[:0], slices.Grow(into.Indexes[:0], d.rows)
	present := d.pages(name, func(page parquet.Page) {
		if len(into.Values) == 0 {
			into.Values = appendValues(into.Values, page.Dictionary().Page().Data())
		}
		into.Indexes = append(into.Indexes, new(page.Data()).Int32()...)
	})
	if !present {
		into.Values, into.Indexes = append(into.Values, *new(T)), into.Indexes[:d.rows]
		clear(into.Indexes)
	}
}

func appendNumbers(values []int64, dictionary encoding.Values) []int64 {
	return append(values, dictionary.Int64()...)
}

func appendTexts(values []string, dictionary encoding.Values) []string {
	data, offsets := dictionary.ByteArray()
	all := string(data)
	for i := 1; i < len(offsets); i++ {
		values = append(values, all[offsets[i-1]:offsets[i]])
	}
	return values
}
