package clicks

import (
	"encoding/binary"
	"errors"
	"time"
)

const (
	firstVersion = 1
	// Quarter is the finest grain. Every time zone is a whole number of quarters from UTC.
	Quarter = 15 * time.Minute
	// QuartersPerDay is the length of a UTC day.
	QuartersPerDay = 96
	// MillisPerQuarter is Quarter in the unit in which blocks keep their times.
	MillisPerQuarter = int64(Quarter / time.Millisecond)
	// MillisPerDay is a UTC day in that unit.
	MillisPerDay = QuartersPerDay * MillisPerQuarter
)

var errDamaged = errors.New("a stored rollup is damaged, or from a newer Terse")

// QuarterOf counts quarters of an hour from the Unix epoch.
func QuarterOf(at time.Time) int64 { return at.Unix() / int64(Quarter/time.Second) }

// DayOf counts UTC days from the Unix epoch.
func DayOf(at time.Time) int64 { return QuarterOf(at) / QuartersPerDay }

func appendNumbers(buffer []byte, numbers ...int64) []byte {
	for _, number := range numbers {
		buffer = binary.AppendUvarint(buffer, uint64(number))
	}
	return buffer
}

func appendText(buffer []byte, text string) []byte {
	return append(appendNumbers(buffer, int64(len(text))), text...)
}

// reader remembers its first failure, so that a decoder checks once, at its end.
type reader struct {
	data []byte
	// copied is data as one string, of which every text is a part.
	copied  string
	version int64
	at      int
	err     error
}

func newReader(data []byte, newest int64) reader {
	r := reader{data: data}
	if len(data) == 0 {
		return r
	}
	if r.version = r.number(); r.version < firstVersion || r.version > newest {
		r.fail()
	}
	return r
}

func (r *reader) more() bool { return r.at < len(r.data) }

func (r *reader) fail() { r.at, r.err = len(r.data), errDamaged }

func (r *reader) number() int64 {
	if r.at < len(r.data) && r.data[r.at] < 0x80 {
		r.at++
		return int64(r.data[r.at-1])
	}
	number, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || int64(number) < 0 {
		r.fail()
		return 0
	}
	r.at += size
	return int64(number)
}

// count reads a number of things that each take at least a byte.
func (r *reader) count() int {
	count := r.number()
	if count > int64(len(r.data)-r.at) {
		r.fail()
		return 0
	}
	return int(count)
}

func (r *reader) text() string {
	if r.copied == "" {
		r.copied = string(r.data)
	}
	size := r.count()
	r.at += size
	return r.copied[r.at-size : r.at]
}
