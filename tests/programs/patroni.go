package programs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Patroni is one member of a cluster, with the PostgreSQL that it runs. That is not its child, and would outlive it.
type Patroni struct {
	// Dir is the member's folder, in which PostgreSQL's must be named data.
	Dir, APIAddress string
	Configuration   []byte
	Variables       []string
	agent           *Process
}

// Start runs the member, for the first time or after Kill. It does not wait for PostgreSQL.
func (p *Patroni) Start() (err error) {
	if err := writeReadable(filepath.Join(p.Dir, "patroni.yml"), p.Configuration); err != nil {
		return err
	}
	p.agent, err = startIn(p.Dir, p.Variables, Listening(p.APIAddress), "patroni", "patroni.yml")
	return err
}

// Kill ends Patroni and PostgreSQL at once, as a power cut would.
func (p *Patroni) Kill() error {
	p.agent.Kill()
	return p.KillPostgres()
}

// Freeze stops Patroni and PostgreSQL, as a hung machine would.
func (p *Patroni) Freeze() error { return errors.Join(p.agent.Freeze(), p.FreezePostgres()) }

// Thaw undoes Freeze and FreezePostgres.
func (p *Patroni) Thaw() error { return errors.Join(p.onPostgres(thawFamily), p.agent.Thaw()) }

// KillPostgres leaves Patroni running.
func (p *Patroni) KillPostgres() error { return p.onPostgres(killFamily) }

// FreezePostgres leaves Patroni running.
func (p *Patroni) FreezePostgres() error { return p.onPostgres(freezeFamily) }

// FreezeBackend stops one of PostgreSQL's processes.
func (p *Patroni) FreezeBackend(pid int) error { return p.onOwn(pid, freezeFamily) }

// Stop ends whatever is running of the member.
func (p *Patroni) Stop() {
	if p.agent != nil {
		p.agent.Kill()
	}
	// Killing alone would leave PostgreSQL's shared memory behind.
	_ = p.onPostgres(func(server *os.Process) error { return errors.Join(thawFamily(server), server.Signal(syscall.SIGQUIT)) })
	if Await(p.requireEnded) != nil {
		_ = p.KillPostgres()
	}
}

func (p *Patroni) requireEnded() error {
	if p.onPostgres(func(*os.Process) error { return nil }) == nil {
		return errors.New("PostgreSQL is still running")
	}
	return nil
}

func (p *Patroni) onPostgres(act func(*os.Process) error) error {
	text, err := os.ReadFile(filepath.Join(p.Dir, "data", "postmaster.pid"))
	if err != nil {
		return err
	}
	line, _, _ := strings.Cut(string(text), "\n")
	pid, err := strconv.Atoi(line)
	if err != nil {
		return err
	}
	return p.onOwn(pid, act)
}

// onOwn acts on a process only if it works in this member's data folder, since an old id may have passed to a stranger.
func (p *Patroni) onOwn(pid int, act func(*os.Process) error) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	defer func() { _ = process.Release() }()
	working, _ := os.Stat(fmt.Sprintf("/proc/%d/cwd", pid))
	if data, _ := os.Stat(filepath.Join(p.Dir, "data")); !os.SameFile(working, data) {
		return fmt.Errorf("process %d is not of the PostgreSQL in %s", pid, p.Dir)
	}
	return act(process)
}
