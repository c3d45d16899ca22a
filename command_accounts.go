package main

import (
	"context"
	"errors"
	"fmt"

	"terse/app/accounts"
	"terse/models"
	"terse/server"
)

// account is the argument that names a user.
type account struct {
	Email string `arg:"" help:"The user's e-mail address or id."`
}

// actor returns the user in their own workspace.
func (a account) actor(ctx context.Context, node *server.Server) (accounts.Actor, error) {
	user, err := node.Accounts.Find(ctx, a.Email)
	if err != nil {
		return accounts.Actor{}, err
	}
	return node.Accounts.Home(ctx, user.ID)
}

type userCommands struct {
	Add userAddCommand `cmd:"" help:"Make an account."`
	Set userSetCommand `cmd:"" help:"Change an account."`
}

type userFlags struct {
	Tier  *string `placeholder:"NAME" help:"The user's tier."`
	Admin *bool   `negatable:"" help:"Whether the user is an admin."`
}

func (f userFlags) changes() accounts.Changes { return accounts.Changes{Tier: f.Tier, Admin: f.Admin} }

type userAddCommand struct {
	Email     string `arg:"" help:"The user's e-mail address."`
	userFlags `embed:""`
}

func (c *userAddCommand) Run(ctx context.Context, node *server.Server) error {
	user, err := node.Accounts.Add(ctx, c.Email, c.changes())
	if err != nil {
		return err
	}
	return printUser(ctx, node, user)
}

type userSetCommand struct {
	account   `embed:""`
	userFlags `embed:""`
}

func (c *userSetCommand) Run(ctx context.Context, node *server.Server) error {
	if c.userFlags == (userFlags{}) {
		return errors.New("say what to change, with --tier, --admin or --no-admin")
	}
	user, err := node.Accounts.Set(ctx, c.Email, c.changes())
	if err != nil {
		return err
	}
	return printUser(ctx, node, user)
}

func printUser(ctx context.Context, node *server.Server, user *models.User) error {
	tiers, err := node.Plans.Tiers(ctx)
	for _, tier := range tiers {
		if tier.ID == user.TierID {
			_, err = fmt.Printf("id=%d email=%s tier=%s admin=%t\n", user.ID, user.Email, tier.Name, user.Admin)
		}
	}
	return err
}

type loginLinkCommand struct {
	account `embed:""`
}

func (c *loginLinkCommand) Run(ctx context.Context, node *server.Server) error {
	actor, err := c.actor(ctx, node)
	if err != nil {
		return err
	}
	return printResult(node.LoginLinks.Issue(ctx, actor.UserID))
}

type keyCommands struct {
	Create keyCreateCommand `cmd:"" help:"Print a new API key for the user's own workspace."`
}

type keyCreateCommand struct {
	account `embed:""`
	Name    string `default:"Command line" help:"What the key is called in Settings."`
}

func (c *keyCreateCommand) Run(ctx context.Context, node *server.Server) error {
	actor, err := c.actor(ctx, node)
	if err != nil {
		return err
	}
	return printResult(node.Keys.Create(ctx, actor, c.Name))
}

func printResult(result string, err error) error {
	if err == nil {
		_, err = fmt.Println(result)
	}
	return err
}
