// Package programs runs real servers on loopback, for the tests and the drill.
package programs

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	patience     = 30 * time.Second
	pollInterval = 20 * time.Millisecond
)

// Process is a server that this package started.
type Process struct {
	command *exec.Cmd
	ended   chan struct{}
}

// Start runs a command, with its output in a log file in its folder, and waits until it is ready.
func Start(command *exec.Cmd, ready func() error) (*Process, error) {
	logPath := filepath.Join(command.Dir, filepath.Base(command.Path)+".log")
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Process{command: command, ended: make(chan struct{})}
	go func() {
		_ = command.Wait() // Most are killed on purpose.
		close(p.ended)
	}()
	if err := Await(ready); err != nil {
		p.Kill()
		output, _ := os.ReadFile(logPath)
		return nil, fmt.Errorf("%s did not start: %w\n%s", command.Path, err, output)
	}
	return p, nil
}

// Kill ends the process at once, and waits for that. It does nothing to one that has ended.
func (p *Process) Kill() {
	_ = killFamily(p.command.Process)
	<-p.ended
}

// Freeze stops the process and its children without closing their sockets, as a hung machine would. It works only on Linux.
func (p *Process) Freeze() error { return freezeFamily(p.command.Process) }

// Thaw undoes Freeze.
func (p *Process) Thaw() error { return thawFamily(p.command.Process) }

// Terminate asks the process to end, and waits for that.
func (p *Process) Terminate() error {
	err := p.command.Process.Signal(syscall.SIGTERM)
	<-p.ended
	return err
}

// Await tries until it succeeds or its patience ends.
func Await(try func() error) error {
	err := try()
	for deadline := time.Now().Add(patience); err != nil && time.Now().Before(deadline); err = try() {
		time.Sleep(pollInterval)
	}
	return err
}

// Listening is a test of readiness.
func Listening(address string) func() error {
	return func() error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
