package clicks

// Dimension is a way to break clicks down. The values are stored, so a new one goes last.
type Dimension int

// The dimensions of a click.
const (
	Country Dimension = iota
	Referrer
	Device
	Browser
	System
	Destination
	Source
	Region
	City
	// Dimensions is how many there are.
	Dimensions
)

// Profile is all that is kept of a visitor: a name in each dimension.
type Profile [Dimensions]string

// DefaultProfile is what a Profile means by an empty name. Many installations have no other, so they are not stored or counted.
var DefaultProfile = Profile{Destination: "Default", Source: "Link", Region: "Unknown", City: "Unknown"}

// QRCode is the Source of a scan.
const QRCode = "QR code"

// Cell is the clicks of one profile.
type Cell struct {
	Profile          Profile
	Clicks, Visitors int64
}

// EncodeCells gives the number of dimensions, a table of names, and for each cell its indexes
// into that table, its clicks and its visitors.
func EncodeCells(cells []Cell) []byte {
	indexes := map[string]int64{}
	var names []byte
	rows := make([]byte, 0, len(cells)*(int(Dimensions)+3))
	for i := range cells {
		for _, name := range cells[i].Profile {
			index, known := indexes[name]
			if !known {
				index = int64(len(indexes))
				indexes[name], names = index, appendText(names, name)
			}
			rows = appendNumbers(rows, index)
		}
		rows = appendNumbers(rows, cells[i].Clicks, cells[i].Visitors)
	}
	buffer := appendNumbers(make([]byte, 0, 8+len(names)+len(rows)), version, int64(Dimensions), int64(len(indexes)))
	return append(append(buffer, names...), rows...)
}

// DecodeCells appends what EncodeCells wrote to cells.
func DecodeCells(cells []Cell, data []byte) ([]Cell, error) {
	if len(data) == 0 {
		return cells, nil
	}
	r := newReader(data)
	dimensions := r.dimensions()
	names := make([]string, r.count())
	for i := range names {
		names[i] = r.text()
	}
	for r.more() {
		var cell Cell
		for dimension := range dimensions {
			index := r.number()
			if index >= int64(len(names)) {
				return cells, errDamaged
			}
			cell.Profile[dimension] = names[index]
		}
		cell.Clicks, cell.Visitors = r.number(), r.number()
		cells = append(cells, cell)
	}
	return cells, r.err
}

// dimensions reads how many there were when the row was written.
func (r *reader) dimensions() Dimension {
	dimensions := Dimension(r.number())
	if dimensions > Dimensions {
		r.fail()
		return 0
	}
	return dimensions
}
