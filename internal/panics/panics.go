// Package panics keeps a bug in work that has its own goroutine from ending the process.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch runs work, and returns a panic as an error with its stack.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
