package clicks

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gofrs/flock"
)

const segmentSuffix = ".log"

var errInUse = errors.New("the journal is in use")

// Backlog is the sealed segments of one journal, held under its file lock.
type Backlog struct {
	ID     string
	folder string
	lock   *flock.Flock
	sealed atomic.Int64
	bytes  atomic.Int64
}

// Segment is one file of a backlog. Numbers grow with time.
type Segment struct {
	Number int64
	Bytes  int64
}

// claim takes the lock before the folder exists, so that a new journal is never taken for an abandoned one.
func claim(root, id string) (*Backlog, error) {
	backlog := &Backlog{ID: id, folder: filepath.Join(root, id), lock: flock.New(filepath.Join(root, id+".lock"))}
	locked, err := backlog.lock.TryLock()
	if err == nil && !locked {
		err = errInUse
	}
	return backlog, err
}

// Abandoned claims the journals under root that no running process holds.
func Abandoned(root string) (backlogs []*Backlog, err error) {
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		backlog, claimErr := claim(root, entry.Name())
		if claimErr == nil {
			backlog.sealed.Store(math.MaxInt64)
			backlogs = append(backlogs, backlog)
		} else if !errors.Is(claimErr, errInUse) {
			err = errors.Join(err, claimErr)
		}
	}
	return backlogs, err
}

// JournalRoot is where a data folder keeps its journals.
func JournalRoot(dataDir string) string { return filepath.Join(dataDir, "journal") }

// Serving reports whether a running process holds a journal under root.
func Serving(root string) bool {
	entries, _ := os.ReadDir(root) // With no folder, nothing has ever served.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !entry.IsDir() {
			return false
		}
		backlog, err := claim(root, entry.Name())
		return errors.Is(errors.Join(err, backlog.Release()), errInUse)
	})
}

// Bytes is the size of what has been appended by this process and not yet folded.
func (b *Backlog) Bytes() int64 { return b.bytes.Load() }

// Segments lists the sealed segments, oldest first.
func (b *Backlog) Segments() (segments []Segment, err error) {
	sealed := b.sealed.Load()
	entries, err := os.ReadDir(b.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		number, parseErr := strconv.ParseInt(strings.TrimSuffix(entry.Name(), segmentSuffix), 10, 64)
		if parseErr != nil || number > sealed {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		segments = append(segments, Segment{Number: number, Bytes: info.Size()})
	}
	return segments, err
}

// Read returns a segment's bytes, for Records.
func (b *Backlog) Read(segment Segment) ([]byte, error) { return os.ReadFile(b.path(segment.Number)) }

// Remove deletes a folded segment, and with it the addresses of its visitors.
func (b *Backlog) Remove(segment Segment) error {
	err := os.Remove(b.path(segment.Number))
	if err == nil {
		b.bytes.Add(-segment.Bytes)
	}
	return err
}

// Discard deletes a journal that has been folded to its end.
func (b *Backlog) Discard() error {
	if err := os.RemoveAll(b.folder); err != nil {
		return errors.Join(err, b.Release())
	}
	syncFolder(filepath.Dir(b.folder))
	return errors.Join(b.Release(), os.RemoveAll(b.lock.Path()))
}

// MoveTo takes the journal to another root, where nothing will fold it.
func (b *Backlog) MoveTo(root string) error {
	err := os.MkdirAll(root, 0o700)
	if err == nil {
		err = os.Rename(b.folder, filepath.Join(root, b.ID))
	}
	return errors.Join(err, b.Release(), os.RemoveAll(b.lock.Path()))
}

// Release leaves the journal for another process, or a later run, to fold.
func (b *Backlog) Release() error { return b.lock.Unlock() }

// path pads the number, so that names sort in its order.
func (b *Backlog) path(number int64) string {
	return filepath.Join(b.folder, fmt.Sprintf("%012d%s", number, segmentSuffix))
}
