// Package repo finds files for tests, in the repository and beside it, however deep the test's own folder is.
package repo

import (
	"os"
	"path/filepath"
	"sync"
)

// root is the folder of go.mod. Go runs a test in its package's folder, which is somewhere beneath it.
var root = sync.OnceValue(func() string {
	dir, err := os.Getwd()
	if err != nil {
		panic(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("the tests must run inside the repository")
})

// Path is the absolute path of a file that is named from the top of the repository, such as "deploy/alerts.yml".
func Path(name string) string { return filepath.Join(root(), name) }
