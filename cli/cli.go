// Package cli is the command line: one file for each group of commands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9/logging"

	"terse/app/admin/audit"
	"terse/app/backup"
	"terse/app/config"
	"terse/models"
	"terse/server"
)

type commandLine struct {
	config.Config `embed:""`

	Serve     serveCommand     `cmd:"" default:"withargs" help:"Migrate if needed, then serve. This is the default."`
	Migrate   migrateCommand   `cmd:"" help:"Bring the database's schema up to date."`
	User      userCommands     `cmd:"" help:"Make or change an account."`
	LoginLink loginLinkCommand `cmd:"" help:"Print a one-time sign-in link, which lasts 15 minutes."`
	Key       keyCommands      `cmd:"" help:"Make an API key."`
	Site      siteCommands     `cmd:"" help:"Show or change the site's name, look and rules on sign-up."`
	Tier      tierCommands     `cmd:"" help:"Make, change or list tiers."`
	Block     blockCommands    `cmd:"" help:"Block or unblock a host or a URL prefix."`
	Allow     allowCommands    `cmd:"" help:"Exempt a host or a URL prefix from the reputation sources."`
	Import    importCommand    `cmd:"" help:"Import a file, or a running Shlink, into the user's own workspace."`
	Export    exportCommand    `cmd:"" help:"Print the links of the user's own workspace."`
	Backup    backupCommand    `cmd:"" help:"Save a consistent backup, even while serving."`
	Restore   restoreCommand   `cmd:"" help:"Bring a backup back."`
	Copy      copyCommand      `cmd:"" help:"Move a SQLite installation to PostgreSQL."`
	Demo      demoCommand      `cmd:"" help:"Fill the account demo@example.com with sample links and clicks."`
	Doctor    doctorCommand    `cmd:"" help:"Check the settings, the services and the records."`
	Repair    repairCommand    `cmd:"" help:"Set damaged values aside, rebuild what can be, and bring search up to date."`
	Version   versionCommand   `cmd:"" help:"Print the version."`
}

// Main runs the command that the arguments name, and returns the process's exit code.
func Main(version string, args []string) int {
	if err := run(version, args); err != nil {
		fmt.Fprintln(os.Stderr, "terse:", strings.Join(strings.Fields(err.Error()), " "))
		return 1
	}
	return 0
}

func run(version string, args []string) error {
	// Further signals are swallowed until the end, since Heroku may send several.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx = models.WithCallTimeout(ctx, models.BulkTimeout)

	line := commandLine{Version: versionCommand{version: version}}
	parser, err := kong.New(&line, kong.Name("terse"), kong.Description("A multi-tenant URL shortener in one binary."),
		kong.Vars{"margin": strconv.Itoa(backup.DefaultMargin)},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.BindTo(audit.As(ctx, audit.CommandLine), (*context.Context)(nil)))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return err
	}
	if command.Command() == "version" {
		return command.Run()
	}

	if err := line.Resolve(); err != nil {
		return err
	}
	if command.Command() == "backup <file>" || command.Command() == "copy" {
		return runOnStoredDatabase(ctx, command, &line.Config)
	}
	var log slog.Handler = slog.NewTextHandler(os.Stderr, nil)
	if line.LogJSON {
		log = slog.NewJSONHandler(os.Stderr, nil)
	}
	// go-redis would print a line of its own for each failed connection.
	logging.Disable()
	node, err := server.Open(ctx, &line.Config, server.Options{Now: time.Now, Log: slog.New(log)})
	if err != nil {
		return err
	}
	return errors.Join(command.Run(node), node.Close())
}
