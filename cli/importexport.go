package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"

	"terse/app/importexport"
	"terse/app/links"
	"terse/internal/fault"
	"terse/models"
	"terse/server"
)

type importCommand struct {
	account `embed:""`
	File    string `arg:"" optional:"" help:"CSV, xlsx, JSON, a list of URLs or YOURLS's click log. With --from shlink, the address of the Shlink."`
	From    string `enum:"file,shlink" default:"file" help:"file, or shlink to pull links and visits from a running one. Its API key is read from SHLINK_API_KEY, or else from standard input."`
}

func (c *importCommand) Run(ctx context.Context, node *server.Server) error {
	if c.From == "shlink" {
		return c.pull(ctx, node)
	} else if c.File == "" {
		return errors.New(`expected "<file>"`)
	}
	actor, err := c.actor(ctx, node)
	if err != nil {
		return err
	}
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	imp, err := node.ImportExport.Upload(ctx, actor, importexport.Upload{Content: file, Name: filepath.Base(c.File)})
	if refusal, refused := fault.As(err); refused && refusal.Field == importexport.FieldDateOrder {
		return fmt.Errorf("%w Run this again with --date-order dmy or --date-order mdy", refusal)
	}
	if err != nil {
		return err
	}
	if imp, err = node.ImportExport.Finish(ctx, actor, imp.ID); err != nil {
		return fmt.Errorf("the import did not finish, and goes on when a server runs or this is run again: %w", err)
	}
	if unread := imp.Layout.Unread(); len(unread) > 0 {
		fmt.Fprintf(os.Stderr, "Left out %s: %q\n", english.Plural(len(unread), "column", ""), unread)
	}
	for _, note := range imp.Layout.Notes() {
		fmt.Fprintln(os.Stderr, note)
	}
	out := bufio.NewWriter(os.Stdout)
	for remark, err := range node.ImportExport.Remarks(ctx, imp) {
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(out, "Row %d, %s: %s\n", remark.Number, remark.Outcome, remark.Reason)
	}
	_, _ = fmt.Fprintf(out, "%s: %d created, %d already here, %d skipped.\n",
		english.Plural(imp.Total, "row", ""), imp.Created, imp.Present, imp.Skipped)
	if err := out.Flush(); err != nil || imp.Status == models.ImportDone {
		return err
	}
	return fmt.Errorf("the import failed. %s", imp.Failure)
}

type exportCommand struct {
	account `embed:""`
	Format  importexport.Format `enum:"csv,json" default:"csv" help:"csv or json."`
}

func (c *exportCommand) Run(ctx context.Context, node *server.Server) error {
	actor, err := c.actor(ctx, node)
	if err != nil {
		return err
	}
	return node.ImportExport.Export(ctx, actor, c.Format, links.Query{}, os.Stdout)
}
