package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// Command does not outlive the tests, even if they panic or time out.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	return command
}

// dropRoot hands a command and its folder to nobody, because PostgreSQL refuses to run as root.
func dropRoot(command *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	// On Linux these are always decimal numbers.
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	command.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(command.Dir, uid, gid)
}

// signalFamily finds the children one by one, since each of PostgreSQL's leads a process group of its own.
func signalFamily(parent *os.Process, signal syscall.Signal) error {
	if err := parent.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	// A signal takes effect later, and a child that is forked meanwhile would be missed.
	if err := Await(func() error { return halted(parent.Pid) }); err != nil {
		return err
	}
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		if status, _ := os.ReadFile(path); strings.Contains(string(status), "\nPPid:\t"+strconv.Itoa(parent.Pid)+"\n") {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			_ = syscall.Kill(child, signal) // It may have just ended.
		}
	}
	return parent.Signal(signal)
}

// halted holds for a process that is stopped or has ended.
func halted(pid int) error {
	if status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status"); running.Match(status) {
		return fmt.Errorf("process %d has not stopped", pid)
	}
	return nil
}

var running = regexp.MustCompile(`\nState:\t[RSD]`)

func killFamily(parent *os.Process) error   { return signalFamily(parent, syscall.SIGKILL) }
func freezeFamily(parent *os.Process) error { return signalFamily(parent, syscall.SIGSTOP) }
func thawFamily(parent *os.Process) error   { return signalFamily(parent, syscall.SIGCONT) }

// endGently lets a program stop what it has started, if this process dies first. It also keeps Ctrl-C from it.
func endGently(command *exec.Cmd) {
	command.SysProcAttr.Pdeathsig, command.SysProcAttr.Setpgid = syscall.SIGTERM, true
}
