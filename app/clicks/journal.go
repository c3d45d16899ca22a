package clicks

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
)

// Journal appends visits to its open segment. Each run of a node has a journal of its own, so
// two servers on one folder cannot mix their records, and nothing is appended after a torn one.
type Journal struct {
	*Backlog
	maxBytes int64
	lost     atomic.Int64

	// gathering guards the visits that wait for the next write.
	gathering sync.Mutex
	gathered  []byte
	// begun and ended count the writes.
	begun int64
	ended atomic.Int64

	// mu guards the segment.
	mu      sync.Mutex
	file    *os.File
	number  int64
	written bool
	spare   []byte
}

// OpenJournal starts a new journal under root, which may hold up to maxBytes of unfolded visits.
func OpenJournal(root string, maxBytes int64) (*Journal, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	backlog, err := claim(root, rand.Text())
	if err != nil {
		return nil, err
	}
	journal := &Journal{Backlog: backlog, maxBytes: maxBytes, number: 1}
	if journal.file, err = journal.create(journal.number); err != nil {
		return nil, errors.Join(err, backlog.Release())
	}
	return journal, nil
}

// Append hands a visit to the operating system, after which it survives a crash of the process. Visits that arrive together
// share one write. If that fails, they are counted in Lost: a full disk must not stop redirects.
func (j *Journal) Append(record *Record) {
	if j.bytes.Load() >= j.maxBytes {
		j.lost.Add(1)
		return
	}
	j.gathering.Lock()
	j.gathered = record.AppendTo(j.gathered)
	mine := j.begun + 1
	j.gathering.Unlock()

	runtime.Gosched() // Visits that are ready to run can still join.
	if j.ended.Load() >= mine {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.ended.Load() < mine {
		j.write()
	}
}

func (j *Journal) write() {
	j.gathering.Lock()
	records := j.gathered
	j.gathered, j.spare = j.spare[:0], records
	j.begun++
	j.gathering.Unlock()

	size, err := j.file.Write(records)
	j.bytes.Add(int64(size))
	j.written = true
	if err != nil {
		j.lost.Add(count(records) - count(records[:size]))
	}
	j.ended.Add(1)
}

func count(segment []byte) (records int64) {
	for range Records(segment) {
		records++
	}
	return records
}

// Lost is the number of visits that were redirected and could not be recorded.
func (j *Journal) Lost() int64 { return j.lost.Load() }

// Seal syncs what has been written, offers it for folding, and starts the next segment.
// Only one goroutine may call it.
func (j *Journal) Seal() error {
	j.mu.Lock()
	written := j.written
	j.mu.Unlock()
	if !written {
		return nil
	}
	next, err := j.create(j.number + 1)
	if err != nil {
		return errors.Join(err, j.file.Sync())
	}
	return j.replace(next)
}

// Close seals the last segment. The backlog stays claimed, so that it can be folded.
func (j *Journal) Close() error { return j.replace(nil) }

func (j *Journal) replace(next *os.File) error {
	j.mu.Lock()
	full := j.file
	j.file, j.written = next, false
	j.mu.Unlock()

	err := errors.Join(full.Sync(), full.Close())
	j.sealed.Store(j.number)
	j.number++
	return err
}

func (j *Journal) create(number int64) (*os.File, error) {
	if err := os.MkdirAll(j.folder, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(j.path(number), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		syncFolder(filepath.Dir(file.Name()))
	}
	return file, err
}

// syncFolder makes a new file's name survive a power cut. Windows refuses, and needs no such step.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
