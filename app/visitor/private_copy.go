package visitor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/oschwald/maxminddb-golang/v2"
)

const (
	copyPrefix = ".terse-mmdb-copy-"
	// copyAbandonedAfter spares the copy that another process is writing.
	copyAbandonedAfter = time.Minute
)

// mapCopy maps a copy of an mmdb file that is too large for the heap. If the file itself were mapped, an update in place
// would crash the process. The copy is not in the system's temporary folder, which is often memory.
func mapCopy(path, dataDir string) (*maxminddb.Reader, error) {
	original, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer original.Close()
	removeAbandonedCopies(dataDir)
	private, err := copyInto(dataDir, original)
	if err != nil {
		return nil, fmt.Errorf("cannot copy %s into TERSE_DATA_DIR: %w", path, err)
	}
	defer os.Remove(private) // The mapping outlives the name.
	reader, err := maxminddb.Open(private)
	if err != nil {
		return nil, fmt.Errorf("%s is not an mmdb file: %w", path, err)
	}
	return reader, nil
}

func copyInto(folder string, original io.Reader) (path string, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	private, err := os.CreateTemp(folder, copyPrefix)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(private, original)
	if err = errors.Join(err, private.Close()); err != nil {
		return "", errors.Join(err, os.Remove(private.Name()))
	}
	return private.Name(), nil
}

// removeAbandonedCopies clears up after a crash, and after Windows, which does not remove a file while it is mapped.
func removeAbandonedCopies(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), copyPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > copyAbandonedAfter {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
