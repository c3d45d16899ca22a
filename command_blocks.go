package main

import (
	"context"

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
	return printResult("Blocked "+c.Pattern, node.Blocks.Add(ctx, c.Pattern, c.Reason))
}

type blockRemoveCommand struct {
	blockPattern `embed:""`
}

func (c *blockRemoveCommand) Run(ctx context.Context, node *server.Server) error {
	return printResult("Unblocked "+c.Pattern, node.Blocks.Remove(ctx, c.Pattern))
}
