package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/time/rate"

	"terse/app/backup"
	"terse/app/config"
	"terse/models"
	"terse/server"
)

// runOnStoredDatabase does not migrate, so that a newer Terse can save what an older one can still open.
func runOnStoredDatabase(ctx context.Context, command *kong.Context, settings *config.Config) error {
	// A command that lacks the server's settings must not make an empty database.
	if _, err := os.Stat(filepath.Join(settings.DataDir, models.SQLiteFile)); settings.DatabaseURL == "" && err != nil {
		return fmt.Errorf("there is no database: %w. Set DATABASE_URL or TERSE_DATA_DIR as the server has it", err)
	}
	backups, err := server.OpenBackups(ctx, settings, time.Now)
	if err != nil {
		return err
	}
	return errors.Join(command.Run(backups), backups.Close())
}

type backupCommand struct {
	File string `arg:"" help:"The file to make."`
}

func (c *backupCommand) Run(ctx context.Context, backups *backup.Service) error {
	return printResult("Saved "+c.File, backups.Save(ctx, c.File))
}

type restoreCommand struct {
	File      string `arg:"" optional:"" help:"A file that terse backup made."`
	Overwrite bool   `help:"Replace the accounts and links that the database has now."`
	AfterDump bool   `help:"Take no file, and finish a restore that pg_restore has done."`
	Margin    int64  `default:"${margin}" placeholder:"N" help:"Codes to skip, which must be more than were given out since the backup."`
}

func (c *restoreCommand) Run(ctx context.Context, node *server.Server) error {
	const done = "Restored. Everyone must sign in again. Restart any server that is running."
	switch {
	case c.Margin < 1 || c.Margin > 1e12:
		return errors.New("--margin must be from 1 to a million million")
	case c.AfterDump == (c.File != ""):
		return errors.New("give either a backup file or --after-dump")
	case c.AfterDump:
		return printResult(done, node.Backups().AfterDump(ctx, c.Margin))
	default:
		return printResult(done, node.Backups().Restore(ctx, c.File, c.Overwrite, c.Margin))
	}
}

type copyCommand struct {
	To string `required:"" placeholder:"DATABASE_URL" help:"An empty PostgreSQL database."`
}

func (c *copyCommand) Run(ctx context.Context, backups *backup.Service) error {
	var tables, rows int64
	sometimes := rate.Sometimes{Interval: time.Second}
	serving, err := backups.MoveTo(ctx, c.To, func(table string, copied, total int64) {
		report := func() { fmt.Fprintf(os.Stderr, "%s: %d of %d\n", table, copied, total) }
		if copied < total {
			sometimes.Do(report)
			return
		}
		tables, rows = tables+1, rows+copied
		report()
	})
	result := fmt.Sprintf("Copied %d rows of %d tables, and the counts agree. Set DATABASE_URL and start Terse.", rows, tables)
	if serving {
		result += " A server is still running on SQLite: what it does from now on is not in the copy."
	}
	return printResult(result, err)
}
