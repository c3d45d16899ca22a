package cli

import (
	"context"

	"terse/app/access"
	"terse/app/blocks"
	"terse/server"
)

type blockCommands struct {
	Add    blockAddCommand    `cmd:"" help:"Refuse a destination, and stop the links that already lead to it."`
	Remove blockRemoveCommand `cmd:"" help:"Lift a block."`
}

type blockPattern struct {
	Pattern string `arg:"" help:"A host, which takes its subdomains with it, or a URL prefix."`
}

type blockAddCommand struct {
	blockPattern `embed:""`
	Reason       string `placeholder:"TEXT" help:"Why, in words that the links' owners will see."`
}

func (c *blockAddCommand) Run(ctx context.Context, node *server.Server) error {
	return printResult("Blocked "+c.Pattern, node.Blocks.Add(ctx, access.Operator, c.Pattern, c.Reason))
}

type blockRemoveCommand struct {
	blockPattern `embed:""`
}

func (c *blockRemoveCommand) Run(ctx context.Context, node *server.Server) error {
	lifted, err := blocks.ParseStored(c.Pattern)
	if err != nil {
		return err
	}
	if err := node.Blocks.Remove(ctx, access.Operator, c.Pattern); err != nil {
		return err
	}
	remaining, err := node.Blocks.Remaining(ctx, &lifted)
	if remaining != "" {
		return printResult("Lifted the block on "+c.Pattern+". "+remaining, err)
	}
	return printResult("Unblocked "+c.Pattern, err)
}
