package programs

import (
	"context"
	"os"
)

// startIn runs a server in a folder of its own, with no variables but these and the path.
func startIn(dir string, variables []string, ready func() error, program string, args ...string) (*Process, error) {
	command := Command(context.Background(), program, args...)
	command.Dir, command.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, variables...)
	endGently(command)
	if err := dropRoot(command); err != nil {
		return nil, err
	}
	return Start(command, ready)
}

// StartEtcd runs a member of etcd in a folder. It does not wait for the others, without which it cannot answer.
func StartEtcd(dir string, variables []string, peerAddress string) (*Process, error) {
	return startIn(dir, variables, Listening(peerAddress), "etcd")
}
