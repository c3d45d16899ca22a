package cli

import (
	"context"
	"fmt"

	"terse/app/access"
	"terse/app/demo"
	"terse/server"
)

type demoCommand struct {
	Links  int `default:"24" placeholder:"N" help:"Links to make."`
	Clicks int `default:"200000" placeholder:"N" help:"Clicks to make over the past year. Half go to the link named demo."`
}

func (c *demoCommand) Run(ctx context.Context, node *server.Server) error {
	actor, err := node.Demo().Fill(ctx, c.Links, c.Clicks)
	if err != nil {
		return err
	}
	link, err := node.LoginLinks.Issue(ctx, access.Operator, actor.UserID)
	return printResult(fmt.Sprintf("%s now has sample links and clicks. Start the server, and within 15 minutes open:\n\n  %s",
		demo.Email, link), err)
}
