package programs

import (
	"context"
	"os"
	"path/filepath"
)

// Redis is a server that can be killed and started again on the same port.
type Redis struct {
	*Process
	Port string
	dir  string
	args []string
}

// StartRedis runs a server in a folder, with a configuration file that has this text, and further arguments.
func StartRedis(dir, configuration string, args ...string) (r *Redis, err error) {
	r = &Redis{dir: dir, args: args}
	if r.Port, err = FreePort(); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "redis.conf"), []byte(configuration), 0o600); err != nil {
		return nil, err
	}
	return r, r.Restart()
}

// Restart starts the server after Kill.
func (r *Redis) Restart() (err error) {
	command := Command(context.Background(), "redis-server",
		append([]string{"./redis.conf", "--bind", "127.0.0.1", "--port", r.Port}, r.args...)...)
	command.Dir = r.dir
	r.Process, err = Start(command, Listening(r.Address()))
	return err
}

// Address is the server's host and port.
func (r *Redis) Address() string { return "127.0.0.1:" + r.Port }
