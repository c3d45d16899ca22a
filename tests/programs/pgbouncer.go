package programs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Round robin hands each transaction another server connection, which shows up anything that leans on a session.
const pgBouncerConfiguration = `[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = trust
auth_file = users.txt
pool_mode = transaction
server_round_robin = 1
default_pool_size = %d
max_client_conn = 900
`

// PgBouncer pools the connections to one server, in transaction mode.
type PgBouncer struct {
	*Process
	server    *Postgres
	port, dir string
}

// StartPgBouncer puts a pooler in front of the server, with at most this many connections to each database.
func (p *Postgres) StartPgBouncer(poolSize int) (_ *PgBouncer, err error) {
	b := &PgBouncer{server: p}
	if b.port, err = FreePort(); err != nil {
		return nil, err
	}
	if b.dir, err = os.MkdirTemp("", "terse-pgbouncer-"); err != nil {
		return nil, err
	}
	command := Command(context.Background(), "pgbouncer", "pgbouncer.ini")
	command.Dir = b.dir
	err = errors.Join(dropRoot(command),
		writeReadable(filepath.Join(b.dir, "pgbouncer.ini"), fmt.Appendf(nil, pgBouncerConfiguration, p.Port, b.port, poolSize)),
		writeReadable(filepath.Join(b.dir, "users.txt"), []byte(`"terse" ""`+"\n")))
	if err == nil {
		b.Process, err = Start(command, Listening("127.0.0.1:"+b.port))
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(b.dir))
	}
	return b, nil
}

// URL is the address of one of the server's databases, through the pooler.
func (b *PgBouncer) URL(database string) string {
	return strings.Replace(b.server.URL(database), ":"+b.server.Port, ":"+b.port, 1)
}

// Remove stops the pooler and deletes its folder.
func (b *PgBouncer) Remove() {
	b.Kill()
	_ = os.RemoveAll(b.dir)
}

// writeReadable writes a file for a program that may run as another user, whatever the umask.
func writeReadable(path string, content []byte) error {
	return errors.Join(os.WriteFile(path, content, 0o600), os.Chmod(path, 0o644))
}
