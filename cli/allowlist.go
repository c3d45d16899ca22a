package cli

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"terse/app/access"
	"terse/server"
)

type allowCommands struct {
	Add    allowAddCommand    `cmd:"" help:"Accept a destination whatever the sources say, and release the links to it that they blocked."`
	Remove allowRemoveCommand `cmd:"" help:"Take an entry off the allowlist."`
	List   allowListCommand   `cmd:"" help:"Print the allowlist."`
}

type allowAddCommand struct {
	blockPattern `embed:""`
	Reason       string `placeholder:"TEXT" help:"Why, for other admins."`
}

func (c *allowAddCommand) Run(ctx context.Context, node *server.Server) error {
	released, err := node.Gate.Allow(ctx, access.Operator, c.Pattern, c.Reason)
	return printResult(fmt.Sprintf("Allowed %s; links released: %d", c.Pattern, released), err)
}

type allowRemoveCommand struct {
	blockPattern `embed:""`
}

func (c *allowRemoveCommand) Run(ctx context.Context, node *server.Server) error {
	return printResult("No longer allowed: "+c.Pattern, node.Gate.Disallow(ctx, access.Operator, c.Pattern))
}

type allowListCommand struct{}

func (allowListCommand) Run(ctx context.Context, node *server.Server) error {
	entries, err := node.Gate.Allowlist(ctx, access.Operator)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", entry.Pattern, entry.Reason) // Flush reports a failed write.
	}
	return table.Flush()
}
