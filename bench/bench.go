package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"terse/tests/programs"
)

// bench is one run: its scratch folder, the binary under test, and the rows so far.
type bench struct {
	ctx     context.Context
	opts    options
	scratch string
	binary  string
	table   strings.Builder
}

func newBench(ctx context.Context, opts options) (*bench, error) {
	for _, program := range []string{"wrk", "nginx"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("install %s first: %w", program, err)
		}
	}
	scratch, err := os.MkdirTemp("", "terse-bench-")
	if err != nil {
		return nil, err
	}
	b := &bench{ctx: ctx, opts: opts, scratch: scratch, binary: filepath.Join(scratch, "terse")}
	if b.opts.Dir == "" {
		b.opts.Dir = filepath.Join(scratch, "samples")
	}
	if _, err := b.output(nil, "go", "build", "-o", b.binary, "terse"); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *bench) close() { _ = os.RemoveAll(b.scratch) }

func (b *bench) short() time.Duration { return b.opts.Run / 3 }

func (b *bench) row(name, target string, met bool, format string, args ...any) {
	verdict := map[bool]string{true: "yes", false: "**no**"}[met]
	line := fmt.Sprintf("| %s | %s | %s | %s |\n", name, fmt.Sprintf(format, args...), target, verdict)
	b.table.WriteString(line)
	fmt.Fprint(os.Stderr, line)
}

// command gives the program only the settings listed, so that none of the developer's own leak in.
func (b *bench) command(settings []string, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.ctx, program, args...)
	command.Env = settings
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	return command
}

func (b *bench) output(settings []string, program string, args ...string) (string, error) {
	var complaints strings.Builder
	command := b.command(settings, program, args...)
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %v: %w\n%s", program, args, err, &complaints)
	}
	return strings.TrimSpace(string(printed)), nil
}

// process is a server under test.
type process struct {
	address string
	command *exec.Cmd
}

// serve starts the command that is made for a free loopback address, and waits until it listens.
func (b *bench) serve(prepare func(address string) (*exec.Cmd, error)) (*process, error) {
	address, err := programs.FreeAddress()
	if err != nil {
		return nil, err
	}
	p := &process{address: address}
	if p.command, err = prepare(p.address); err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	for range 500 {
		if _, _, err = get(b.ctx, "http://"+p.address+"/readyz", nil); err == nil {
			return p, nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	p.stop()
	return nil, fmt.Errorf("%s did not start: %w", p.command.Path, err)
}

func (p *process) stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	_ = p.command.Wait()
}

// megabytes reads VmRSS or VmHWM.
func (p *process) megabytes(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, value, _ := strings.Cut(string(status), field+":")
	var kibibytes float64
	_, err = fmt.Sscan(value, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}

func whole(n float64) string { return humanize.Comma(int64(n)) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
