package folding

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"terse/app/clicks"
	"terse/app/clicks/columnar"
	"terse/models"
)

// A settled block ends with a link once it has sharedRows, and a link with ownRows gets blocks of its own, of settledRows at most.
// So a link's report reads little else, a workspace's reads few blocks, and busier days do not make either hold more.
const (
	settledRows = 16_384
	ownRows     = 4096
	sharedRows  = settledRows - ownRows
)

// errReplaced says that another node has merged or erased a block meanwhile.
var errReplaced = errors.New("a block has been replaced")

// Compactor rewrites blocks in the background.
type Compactor struct {
	db       *models.DB
	repairer *Repairer
}

// NewCompactor returns a compactor.
func NewCompactor(db *models.DB, repairer *Repairer) *Compactor {
	return &Compactor{db: db, repairer: repairer}
}

// source is the clicks of some blocks of one workspace and day, without those of deleted links.
type source struct {
	workspaceID int64
	ids         []int64
	blocks      []columnar.Block
	// rows are in order of link and time.
	rows    []sourceRow
	dropped int
}

type sourceRow struct {
	linkID, at int64
	block, row int32
}

// readSource sets a damaged block aside, and then fails with errReplaced.
func (c *Compactor) readSource(ctx context.Context, workspaceID int64, ids []int64) (s *source, err error) {
	err = c.repairer.Read(ctx, c.db.Snapshot, func(view *gorm.DB) error {
		s = &source{workspaceID: workspaceID, ids: ids}
		deleted, err := columnar.Deleted(view, workspaceID)
		if err != nil {
			return err
		}
		var block columnar.Block
		return block.Each(columnar.ByIDs(view, ids...), columnar.Everything(), func() {
			s.add(&block, deleted)
			block = columnar.Block{}
		})
	})
	if err != nil {
		return nil, err
	}
	if len(s.blocks) != len(ids) {
		return nil, errReplaced
	}
	slices.SortFunc(s.rows, func(a, b sourceRow) int {
		if a.linkID != b.linkID {
			return cmp.Compare(a.linkID, b.linkID)
		}
		return cmp.Compare(a.at, b.at)
	})
	return s, nil
}

func (s *source) add(block *columnar.Block, deleted []int64) {
	s.rows = slices.Grow(s.rows, block.Len())
	for row, at := range block.Times {
		linkID := block.Links.At(row)
		if _, gone := slices.BinarySearch(deleted, linkID); gone {
			s.dropped++
		} else {
			s.rows = append(s.rows, sourceRow{linkID: linkID, at: at, block: int32(len(s.blocks)), row: int32(row)})
		}
	}
	s.blocks = append(s.blocks, *block)
}

// replace puts new blocks in the place of a source's. Only the swap is in a transaction, so it holds up no other writer for long.
func (c *Compactor) replace(ctx context.Context, encoder *columnar.Encoder, s *source, settled bool) error {
	blocks, err := s.encode(encoder, settled)
	if err != nil {
		return err
	}
	return c.db.Write(ctx, func(tx *models.Tx) error {
		if err := lockWorkspaces(tx, s.workspaceID); err != nil {
			return err
		}
		return s.swap(tx, blocks)
	})
}

func (s *source) encode(encoder *columnar.Encoder, settled bool) ([]models.ClickBlock, error) {
	var click clicks.Click
	return encodeByLink(encoder, s.workspaceID, s.rows, settled,
		func(row *sourceRow) int64 { return row.linkID },
		func(row *sourceRow) *clicks.Click { click = s.blocks[row.block].Click(int(row.row)); return &click })
}

func (s *source) swap(tx *models.Tx, blocks []models.ClickBlock) error {
	deleted := columnar.ByIDs(tx.DB, s.ids...).Delete(&models.ClickBlock{})
	if deleted.Error != nil || deleted.RowsAffected != int64(len(s.ids)) {
		return cmp.Or(deleted.Error, errReplaced)
	}
	return tx.Insert(blocks)
}

// encodeByLink makes blocks of rows that are in order of link. It cuts settled ones between links.
func encodeByLink[Row any](
	encoder *columnar.Encoder, workspaceID int64, rows []Row, settled bool, linkID func(*Row) int64, clickOf func(*Row) *clicks.Click,
) (blocks []models.ClickBlock, err error) {
	var pieces [][]Row
	start, end, ended := 0, 0, false
	for link := range runs(rows, linkID) {
		if settled && end > start && (ended || len(link) >= ownRows) {
			pieces, start = append(pieces, rows[start:end]), end
		}
		end += len(link)
		ended = len(link) >= ownRows || end-start >= sharedRows
	}
	most := columnar.MaxRows
	if settled {
		most = settledRows
	}
	for _, piece := range append(pieces, rows[start:]) {
		for piece := range slices.Chunk(piece, most) {
			block, err := encoder.Encode(workspaceID, len(piece), func(yield func(*clicks.Click) bool) {
				for i := 0; i < len(piece) && yield(clickOf(&piece[i])); {
					i++
				}
			})
			if err != nil {
				return nil, err
			}
			block.Settled = settled
			blocks = append(blocks, block)
		}
	}
	return blocks, nil
}
