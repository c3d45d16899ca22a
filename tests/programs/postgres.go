package programs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Postgres is a server with a folder of its own. Its superuser is terse, with no password.
type Postgres struct {
	*Process
	Port string
	dir  string
}

// FindPostgres returns the folder of PostgreSQL's programs, or nothing if it is not installed.
func FindPostgres() string {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, _ = filepath.EvalSymlinks(initdb) // LookPath has just followed it.
		return filepath.Dir(initdb)
	}
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(debian) == 0 {
		return ""
	}
	return filepath.Dir(debian[len(debian)-1])
}

// StartPostgres makes an empty server, with these lines added to its configuration.
func StartPostgres(configuration string) (*Postgres, error) {
	return newPostgres(func(p *Postgres) error {
		if err := p.Run("initdb", "--username=terse", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"); err != nil {
			return err
		}
		file := filepath.Join(p.dir, "data", "postgresql.conf")
		defaults, err := os.ReadFile(file)
		return errors.Join(err, os.WriteFile(file, append(defaults, configuration...), 0o600))
	})
}

// StartStandby makes a standby of this server with a script that takes the primary's URL and a folder.
func (p *Postgres) StartStandby(script string) (*Postgres, error) {
	return newPostgres(func(standby *Postgres) error { return standby.RunScript(script, p.URL("postgres"), "data") })
}

func newPostgres(makeData func(*Postgres) error) (p *Postgres, err error) {
	p = &Postgres{}
	if p.Port, err = FreePort(); err != nil {
		return nil, err
	}
	if p.dir, err = os.MkdirTemp("", "terse-postgres-"); err != nil {
		return nil, err
	}
	if err = makeData(p); err == nil {
		err = p.start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(p.dir))
	}
	return p, nil
}

func (p *Postgres) start() error {
	server, err := p.command(filepath.Join(FindPostgres(), "postgres"), "-h", "127.0.0.1", "-p", p.Port, "-k", "")
	if err == nil {
		p.Process, err = Start(server, func() error { return p.Exec("SELECT 1") })
	}
	return err
}

// Remove stops the server and deletes its folder.
func (p *Postgres) Remove() {
	_ = p.Thaw()
	// Killing alone would leave its shared memory behind.
	_ = p.Run("pg_ctl", "stop", "--mode=immediate", "--timeout=2")
	p.Kill()
	_ = os.RemoveAll(p.dir)
}

// URL is the address of one of the server's databases.
func (p *Postgres) URL(database string) string {
	return "postgres://terse@127.0.0.1:" + p.Port + "/" + database + "?sslmode=disable"
}

// EitherURL names both servers, so that a node finds whichever is the primary.
func (p *Postgres) EitherURL(other *Postgres, database string) string {
	return strings.Replace(p.URL(database), p.Port, p.Port+",127.0.0.1:"+other.Port, 1)
}

// Exec runs a statement in the database named postgres.
func (p *Postgres) Exec(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, p.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// Run runs one of PostgreSQL's programs in the server's folder.
func (p *Postgres) Run(program string, args ...string) error {
	return p.run(filepath.Join(FindPostgres(), program), args...)
}

// RunScript runs a shell script in the server's folder. It passes the text, since the server's user may not be able to read the file.
func (p *Postgres) RunScript(path string, args ...string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return p.run("sh", append([]string{"-c", string(text), path}, args...)...)
}

// Dir is the server's folder.
func (p *Postgres) Dir() string { return p.dir }

func (p *Postgres) run(program string, args ...string) error {
	command, err := p.command(program, args...)
	if err != nil {
		return err
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

func (p *Postgres) command(program string, args ...string) (*exec.Cmd, error) {
	command := Command(context.Background(), program, args...)
	command.Dir = p.dir
	command.Env = append(os.Environ(), "PGDATA="+filepath.Join(p.dir, "data"),
		"PATH="+FindPostgres()+string(os.PathListSeparator)+os.Getenv("PATH"))
	return command, dropRoot(command)
}
