package folding

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"maps"
	"slices"
	"strings"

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

// flagFirstClicks stores the batch's marks, and flags the first visit of each that is new.
func flagFirstClicks(tx *models.Tx, visits []visit) error {
	earliest := make(map[int64]*visit, len(visits))
	for i := range visits {
		if v := &visits[i]; v.mark != 0 && earliest[v.mark] == nil {
			earliest[v.mark] = v
		}
	}
	for marks := range slices.Chunk(slices.Sorted(maps.Keys(earliest)), rowsPerStatement) {
		values := make([]any, len(marks))
		for i, mark := range marks {
			values[i] = mark
		}
		var added []int64
		insert := "INSERT INTO visitors (mark) VALUES (?)" + strings.Repeat(",(?)", len(marks)-1) + " ON CONFLICT DO NOTHING RETURNING mark"
		if err := tx.Raw(insert, values...).Scan(&added).Error; err != nil {
			return err
		}
		for _, mark := range added {
			earliest[mark].first = true
		}
	}
	return nil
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
