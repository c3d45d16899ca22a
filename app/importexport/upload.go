package importexport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"terse/app/access"
	"terse/internal/fault"
	"terse/internal/spreadsheet"
	"terse/models"
)

const (
	// storeBytes is how much one transaction of an upload writes.
	storeBytes = 1 << 20
	// readingTime is many times what the largest sound file takes.
	readingTime = 3 * time.Minute
)

// ErrTooLarge refuses a file of more than MaxBytes.
var ErrTooLarge = fault.New(fault.TooLarge, "The file is larger than the limit of 50 MiB. Split it into smaller files.").On(FieldFile)

var errTooSlow = fault.New(fault.TooLarge, "The file takes longer to read than the limit of 3 minutes. Save its links as “CSV UTF-8”.")

// Upload is a file as it arrives.
type Upload struct {
	Content io.Reader
	Name    string
	// Zone is the IANA name of the zone of dates that have none; empty means UTC.
	Zone string
	// DateOrder settles dates that their column does not. Without it, the site's setting does.
	DateOrder string
	// Preview makes the import wait for Start. Otherwise it starts at once, or the file is refused.
	Preview bool
}

// Upload reads a file and stores its rows. It makes no link itself.
func (s *Service) Upload(ctx context.Context, actor access.Actor, upload Upload) (*Import, error) {
	ctx, release, err := s.Admit(ctx, actor)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := s.limits.Import(ctx, actor); err != nil {
		return nil, err
	}
	if err := checkDateOrder(upload.DateOrder); err != nil {
		return nil, err
	}
	// Workbooks are read from their end, and text more than once.
	spool, err := os.CreateTemp("", "terse-import-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	size, err := io.Copy(spool, io.LimitReader(upload.Content, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	done, err := s.turns.take(ctx, actor.UserID)
	if err != nil {
		return nil, err
	}
	defer done()

	stored := models.Import{
		WorkspaceID: actor.WorkspaceID, UserID: &actor.UserID, FileName: fileName(upload.Name),
		Status: models.ImportReading, LeasedUntil: s.db.Now(),
	}
	if err := s.db.Write(ctx, func(tx *models.Tx) error { return tx.Create(&stored).Error }); err != nil {
		return nil, err
	}
	if err := s.store(ctx, &stored, io.NewSectionReader(spool, 0, size), upload); err != nil {
		discarded := s.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error { return tx.Delete(&stored).Error })
		return nil, errors.Join(err, discarded)
	}
	return decodeImport(stored)
}

func fileName(sent string) string {
	return fmt.Sprintf("%.200s", strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, sent))
}

func (s *Service) store(ctx context.Context, stored *models.Import, file *io.SectionReader, upload Upload) error {
	rows := &batcher{importID: stored.ID}
	reading, cancel := context.WithTimeoutCause(ctx, readingTime, errTooSlow)
	defer cancel()
	layout, err := readTable(reading, file, func(row spreadsheet.Row) error {
		if rows.add(row); rows.sealedBytes < storeBytes {
			return nil
		}
		return s.db.Write(ctx, rows.save)
	})
	if err != nil {
		return fault.Blame(FieldFile, err)
	}
	layout.Zone, layout.DateOrder = upload.Zone, cmp.Or(upload.DateOrder, s.dateOrder)
	if stored.Status = models.ImportPreview; !upload.Preview {
		if err := layout.Check(); err != nil {
			return err
		}
		stored.Status = models.ImportRunning
	}
	rows.seal()
	stored.Layout, stored.Total = encode(layout), rows.position
	return s.db.Write(ctx, func(tx *models.Tx) error {
		if err := makeRoom(tx, stored.WorkspaceID); err != nil {
			return err
		}
		if err := rows.save(tx); err != nil {
			return err
		}
		return tx.Select("layout", "total", "status").Updates(stored).Error
	})
}

// makeRoom drops the oldest imports that are not running, so that a workspace cannot fill the database with files.
func makeRoom(tx *models.Tx, workspaceID int64) error {
	var kept []models.Import
	if err := tx.Select("id", "status").Where(shown, workspaceID).Order("id").Find(&kept).Error; err != nil {
		return err
	}
	excess := len(kept) + 1 - KeptImports
	for _, old := range kept {
		if excess > 0 && old.Status != models.ImportRunning {
			if err := tx.Where("status = ?", old.Status).Delete(&old).Error; err != nil {
				return err
			}
			excess--
		}
	}
	if excess > 0 {
		return fault.New(fault.Conflict, "This workspace has %d imports under way, which is the limit. Wait for one to end.",
			KeptImports).On(FieldFile)
	}
	return nil
}
