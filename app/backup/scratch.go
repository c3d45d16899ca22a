package backup

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"

	"terse/app/clicks"
)

// scratchName also matches the numbered folders that Terse 1.0.0 left.
var scratchName = regexp.MustCompile(`^\.terse-([A-Z2-7]{26}|[0-9]+)$`)

// withScratch lends a folder that only its owner can enter.
func withScratch(parent string, use func(scratch string) error) error {
	RemoveAbandoned(parent)
	scratch := filepath.Join(parent, ".terse-"+rand.Text())
	// The lock comes before the folder, so that a new one is never taken for abandoned.
	lock := lockOf(scratch)
	if err := lock.Lock(); err != nil {
		return err
	}
	err := os.Mkdir(scratch, 0o700)
	if err == nil {
		err = use(scratch)
	}
	return errors.Join(err, removeScratch(scratch, lock))
}

// RemoveAbandoned deletes the copies that killed backups and restores left in a folder. It passes over
// those that it may not delete, which in a shared folder are someone else's.
func RemoveAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !scratchName.MatchString(entry.Name()) {
			continue
		}
		scratch := filepath.Join(parent, entry.Name())
		// No copy has a journal, so this is a data folder with a name such as .terse-2.
		if _, err := os.Lstat(clicks.JournalRoot(scratch)); err == nil {
			continue
		}
		lock := lockOf(scratch)
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = removeScratch(scratch, lock)
		}
	}
}

func lockOf(scratch string) *flock.Flock { return flock.New(scratch + ".lock") }

func removeScratch(scratch string, lock *flock.Flock) error {
	return errors.Join(os.RemoveAll(scratch), lock.Unlock(), os.RemoveAll(lock.Path()))
}
