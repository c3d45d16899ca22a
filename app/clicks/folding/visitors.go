package folding

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"slices"

	"gorm.io/gorm/clause"

	"terse/app/clicks"
	"terse/models"
)

// hashBits leaves the top of a mark for its day, so that a day's marks can be deleted as a range.
const hashBits = 47

// marker hashes visitors with one day's key. Once that key is erased, nothing ties a mark to a person.
type marker struct {
	day    int64
	hash   hash.Hash
	buffer []byte
}

func newMarker(ctx context.Context, db *models.DB, day int64) (*marker, error) {
	var key models.VisitorKey
	err := db.Read(ctx).Where("day = ?", day).Take(&key).Error
	if models.Missing(err) {
		err = db.Write(ctx, func(tx *models.Tx) error {
			fresh := models.VisitorKey{Day: day, Value: models.NewKey()}
			if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&fresh).Error; err != nil {
				return err
			}
			return tx.Where("day = ?", day).Take(&key).Error
		})
	}
	if err != nil {
		return nil, err
	}
	return &marker{day: day, hash: hmac.New(sha256.New, key.Value)}, nil
}

func (m *marker) mark(record *clicks.Record) int64 {
	address := record.Address.As16()
	m.buffer = binary.BigEndian.AppendUint64(m.buffer[:0], uint64(record.LinkID))
	m.buffer = append(append(m.buffer, address[:]...), record.UserAgent...)
	m.hash.Reset()
	m.hash.Write(m.buffer)
	m.buffer = m.hash.Sum(m.buffer[:0])
	return m.day<<hashBits | int64(binary.BigEndian.Uint64(m.buffer)>>(64-hashBits))
}

// register is the visitors of one day's visits.
type register []registered

type registered struct {
	models.Visitor
	known, changed bool
}

// openRegister reads the visitors who have come before.
func openRegister(tx *models.Tx, visits []visit) (register, error) {
	r, places := make(register, 0, len(visits)), make(map[int64]int32, len(visits))
	var marks []int64
	for i := range visits {
		v := &visits[i]
		place, met := places[v.mark]
		if !met {
			place = int32(len(r))
			if places[v.mark], r = place, append(r, registered{Visitor: models.Visitor{Mark: v.mark}}); v.mark > 0 {
				marks = append(marks, v.mark)
			}
		}
		v.place = place
	}
	slices.Sort(marks) // In the order of the table, each of its pages is met once.
	var row models.Visitor
	stored := models.Listed(tx.DB, "visitors", "mark", marks).Select("mark, number, first_quarter, last_quarter")
	return r, models.EachRow(stored, func() error {
		r[places[row.Mark]] = registered{Visitor: row, known: true}
		return nil
	}, &row.Mark, &row.Number, &row.FirstQuarter, &row.LastQuarter)
}

// enter numbers a click's visitor, and notes in the series where their first and last clicks now are. Numbered is the link's last number.
func (r register) enter(v *visit, numbered *int64, series *clicks.Series) {
	visitor, quarter := &r[v.place], v.quarter()
	switch {
	case !visitor.known, visitor.Number > *numbered: // The second came before the link's clicks were cleared.
		*numbered++
		visitor.Number, visitor.FirstQuarter, visitor.LastQuarter = *numbered, quarter, quarter
		visitor.known, visitor.changed = true, true
		series.Add(clicks.Slot{Quarter: quarter, Figures: clicks.Figures{Visitors: 1}, Leavers: 1})
	case visitor.Number == 0:
	case quarter > visitor.LastQuarter:
		series.Add(clicks.Slot{Quarter: visitor.LastQuarter, Leavers: -1})
		series.Add(clicks.Slot{Quarter: quarter, Leavers: 1})
		visitor.LastQuarter, visitor.changed = quarter, true
	case quarter < visitor.FirstQuarter: // Another node's journal was folded first.
		series.Add(clicks.Slot{Quarter: visitor.FirstQuarter, Figures: clicks.Figures{Visitors: -1}})
		series.Add(clicks.Slot{Quarter: quarter, Figures: clicks.Figures{Visitors: 1}})
		visitor.FirstQuarter, visitor.changed = quarter, true
	}
	v.visitor = int32(visitor.Number)
}

// save ends the register's use.
func (r register) save(tx *models.Tx) error {
	r = slices.DeleteFunc(r, func(visitor registered) bool { return !visitor.changed || visitor.Mark < 0 })
	slices.SortFunc(r, func(a, b registered) int { return cmp.Compare(a.Mark, b.Mark) })
	columns := make([][]int64, 4)
	for _, visitor := range r {
		for i, value := range [...]int64{visitor.Mark, visitor.Number, visitor.FirstQuarter, visitor.LastQuarter} {
			columns[i] = append(columns[i], value)
		}
	}
	return tx.InsertColumns("visitors (mark, number, first_quarter, last_quarter)",
		`ON CONFLICT (mark) DO UPDATE
		SET number = excluded.number, first_quarter = excluded.first_quarter, last_quarter = excluded.last_quarter`, columns)
}

// EraseOldVisitors deletes the keys and marks from before yesterday, whose visits may still be arriving.
func EraseOldVisitors(ctx context.Context, db *models.DB) error {
	yesterday := clicks.DayOf(db.Now()) - 1
	for more := true; more; {
		err := db.Write(ctx, func(tx *models.Tx) error {
			if err := tx.Where("day < ?", yesterday).Delete(&models.VisitorKey{}).Error; err != nil {
				return err
			}
			old := tx.Model(&models.Visitor{}).Select("mark").Where("mark < ?", yesterday<<hashBits).Limit(eraseBatch)
			deleted := tx.Where("mark IN (?)", old).Delete(&models.Visitor{})
			more = deleted.RowsAffected == eraseBatch
			return deleted.Error
		})
		if err != nil {
			return err
		}
	}
	return nil
}
