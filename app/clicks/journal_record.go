// Package clicks holds the journal, in which a node notes each visit before it answers, and the figures that visits are
// added up into. Every stored figure is a version byte followed by unsigned varints and texts, each text after its length.
package clicks

import (
	"encoding/binary"
	"hash/crc32"
	"iter"
	"net/netip"
	"time"
)

// A record is a version byte, the length of the body (2 bytes), the body's CRC-32C (4 bytes) and
// the body. The body is the link, the time in milliseconds (8 bytes each), the address (16), and
// then texts, each after its length (2). The eighth is a click id's nonce. Numbers are little-endian.
// A reader ignores texts that it does not know, so one can be added without a new version.
const (
	recordVersion = 1
	headerBytes   = 1 + 2 + 4
	fixedBytes    = 8 + 8 + 16
	nonceBytes    = 4
	// MaxTextBytes is enough for any real user agent, and for the host of any referrer.
	MaxTextBytes = 512
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Record is a visit as it arrived. Making sense of it is left to the background.
type Record struct {
	LinkID    int64
	At        time.Time
	Address   netip.Addr
	UserAgent string
	Referrer  string
	// Country, Region and City are what a trusted CDN said, if anything.
	Country, Region, City string
	// Destination is where the visitor was sent, if the link has more than one.
	Destination string
	// Source is empty for an ordinary click.
	Source string
	// Nonce is that of the click's id, if it was given one.
	Nonce int32
}

func (r *Record) texts() [7]*string {
	return [...]*string{&r.UserAgent, &r.Referrer, &r.Country, &r.Destination, &r.Source, &r.Region, &r.City}
}

// AppendTo adds the record's encoding to a buffer.
func (r *Record) AppendTo(buffer []byte) []byte {
	start := len(buffer)
	buffer = append(buffer, recordVersion, 0, 0, 0, 0, 0, 0)
	buffer = binary.LittleEndian.AppendUint64(buffer, uint64(r.LinkID))
	buffer = binary.LittleEndian.AppendUint64(buffer, uint64(r.At.UnixMilli()))
	address := r.Address.As16()
	buffer = append(buffer, address[:]...)
	for _, text := range r.texts() {
		text := (*text)[:min(len(*text), MaxTextBytes)]
		buffer = append(binary.LittleEndian.AppendUint16(buffer, uint16(len(text))), text...)
	}
	if r.Nonce != 0 {
		buffer = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint16(buffer, nonceBytes), uint32(r.Nonce))
	}
	body := buffer[start+headerBytes:]
	binary.LittleEndian.PutUint16(buffer[start+1:], uint16(len(body)))
	binary.LittleEndian.PutUint32(buffer[start+3:], crc32.Checksum(body, castagnoli))
	return buffer
}

// Records yields the whole records in a segment. It steps over damage, such as a record torn by
// a power cut or a full disk, and goes on at the next whole one.
func Records(segment []byte) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for len(segment) > 0 {
			body, whole := firstBody(segment)
			if !whole {
				segment = segment[1:]
				continue
			}
			if !yield(decode(body)) {
				return
			}
			segment = segment[headerBytes+len(body):]
		}
	}
}

func firstBody(data []byte) (body []byte, whole bool) {
	if len(data) < headerBytes || data[0] != recordVersion {
		return nil, false
	}
	size := int(binary.LittleEndian.Uint16(data[1:]))
	if size < fixedBytes || headerBytes+size > len(data) {
		return nil, false
	}
	body = data[headerBytes : headerBytes+size]
	return body, crc32.Checksum(body, castagnoli) == binary.LittleEndian.Uint32(data[3:])
}

func decode(body []byte) Record {
	record := Record{
		LinkID:  int64(binary.LittleEndian.Uint64(body)),
		At:      time.UnixMilli(int64(binary.LittleEndian.Uint64(body[8:]))).UTC(),
		Address: netip.AddrFrom16([16]byte(body[16:])).Unmap(),
	}
	texts := string(body[fixedBytes:])
	for _, text := range record.texts() {
		if len(texts) < 2 {
			break
		}
		end := min(2+int(texts[0])+int(texts[1])<<8, len(texts))
		*text, texts = texts[2:end], texts[end:]
	}
	if len(texts) >= 2+nonceBytes && texts[0] == nonceBytes {
		record.Nonce = int32(binary.LittleEndian.Uint32([]byte(texts[2 : 2+nonceBytes])))
	}
	return record
}
