package harness

import (
	"os"
	"os/exec"
	"testing"
)

// Need returns the path of another program that the test runs: the first of these commands that is installed.
// It ends the test if there is none, and under -short.
func Need(t testing.TB, program string, commands ...string) string {
	t.Helper()
	skipIfShort(t, program)
	for _, command := range commands {
		if path, err := exec.LookPath(command); err == nil {
			return path
		}
	}
	Missing(t, program)
	return ""
}

func skipIfShort(t testing.TB, program string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short leaves out tests that need %s", program)
	}
}

// Missing skips a test for want of a program, or fails it in CI, where only -short may leave anything out.
func Missing(t testing.TB, program string) {
	t.Helper()
	skipIfShort(t, program)
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", program)
	}
	t.Skipf("%s is not installed", program)
}
