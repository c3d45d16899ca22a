// Package columnar keeps single clicks in blocks. A block is a Parquet file of one workspace's clicks within one UTC day, in a row
// that is inserted and deleted but never changed.
package columnar

import (
	"bytes"
	"hash/crc32"
	"iter"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"terse/app/clicks"
	"terse/models"
)

// MaxRows bounds the memory that reading or writing one block takes.
const MaxRows = 1 << 16

const (
	rowsPerWrite = 512
	// compressedFrom is the size below which compression costs more time than it saves bytes.
	compressedFrom = 256
)

// row is the stored schema. A column may be added, since readers find them by name.
type row struct {
	Time        int64  `parquet:"time,timestamp(millisecond),delta"`
	Link        int64  `parquet:"link,dict"`
	Visitor     int32  `parquet:"visitor,delta"`
	Nonce       int32  `parquet:"nonce,delta"`
	Clicks      int64  `parquet:"clicks,dict"`
	Visitors    int64  `parquet:"unnumbered_visitors,dict"`
	Bots        int64  `parquet:"bots,dict"`
	Country     string `parquet:"country,dict"`
	Referrer    string `parquet:"referrer,dict"`
	Device      string `parquet:"device,dict"`
	Browser     string `parquet:"browser,dict"`
	System      string `parquet:"system,dict"`
	Destination string `parquet:"destination,dict"`
	Source      string `parquet:"source,dict"`
	Region      string `parquet:"region,dict"`
	City        string `parquet:"city,dict"`
}

var (
	schema     = sync.OnceValue(func() *parquet.Schema { return parquet.SchemaOf(row{}) })
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// Encoder makes blocks. Its zero value is ready, and it keeps its buffers from one block to the next.
type Encoder struct {
	plain, compressing *parquet.GenericWriter[row]
	rows               []row
}

// Encode makes a block of count clicks. They must be of one UTC day, and are best ordered by link and then by time.
func (e *Encoder) Encode(workspaceID int64, count int, all iter.Seq[*clicks.Click]) (models.ClickBlock, error) {
	var content bytes.Buffer
	writer := e.writerFor(count, &content)
	block := models.ClickBlock{WorkspaceID: workspaceID}
	e.rows = e.rows[:0]
	for click := range all {
		extend(&block, click)
		if e.rows = append(e.rows, rowOf(click)); len(e.rows) == rowsPerWrite {
			if _, err := writer.Write(e.rows); err != nil {
				return block, err
			}
			e.rows = e.rows[:0]
		}
	}
	if _, err := writer.Write(e.rows); err != nil {
		return block, err
	}
	err := writer.Close()
	block.Content, block.Checksum = content.Bytes(), checksum(content.Bytes())
	return block, err
}

func (e *Encoder) writerFor(count int, content *bytes.Buffer) *parquet.GenericWriter[row] {
	writer, codec := &e.plain, parquet.Compression(&parquet.Uncompressed)
	if count >= compressedFrom {
		writer, codec = &e.compressing, parquet.Compression(fastZstd)
	}
	if *writer == nil {
		options := []parquet.WriterOption{schema(), codec, parquet.WriteBufferSize(0)}
		for _, column := range schema().Columns() { // No reader uses them, and they would be much of a small block.
			options = append(options, parquet.SkipPageBounds(column...), parquet.SkipPageStatistics(column...))
		}
		*writer = parquet.NewGenericWriter[row](content, options...)
	} else {
		(*writer).Reset(content)
	}
	return *writer
}

var fastZstd = &zstd.Codec{Level: zstd.SpeedFastest}

func checksum(content []byte) int64 { return int64(crc32.Checksum(content, castagnoli)) }

// extend makes a block's columns in the database cover one more click.
func extend(block *models.ClickBlock, click *clicks.Click) {
	at := click.At.UnixMilli()
	if block.RowCount == 0 {
		block.Day, block.FirstAt, block.FirstLink = clicks.DayOf(click.At), at, click.LinkID
	}
	block.FirstAt, block.LastAt = min(block.FirstAt, at), max(block.LastAt, at)
	block.FirstLink, block.LastLink = min(block.FirstLink, click.LinkID), max(block.LastLink, click.LinkID)
	block.RowCount++
	block.Clicks += click.Weight.Clicks
	block.Bots += click.Weight.Bots
}

func rowOf(click *clicks.Click) row {
	names := &click.Profile
	return row{
		Time: click.At.UnixMilli(), Link: click.LinkID, Visitor: click.Visitor, Nonce: click.Nonce,
		Clicks: click.Weight.Clicks, Visitors: click.Weight.Visitors, Bots: click.Weight.Bots,
		Country: names[clicks.Country], Referrer: names[clicks.Referrer], Device: names[clicks.Device], Browser: names[clicks.Browser],
		System: names[clicks.System], Destination: names[clicks.Destination], Source: names[clicks.Source],
		Region: names[clicks.Region], City: names[clicks.City],
	}
}
