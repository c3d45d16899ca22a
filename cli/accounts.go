package cli

import (
	"context"
	"errors"
	"fmt"

	"terse/app/access"
	"terse/app/accounts"
	"terse/auth"
	"terse/server"
)

// account is the argument that names a user.
type account struct {
	Email string `arg:"" help:"The user's e-mail address or id."`
}

// actor returns the user in their own workspace.
func (a account) actor(ctx context.Context, node *server.Server) (access.Actor, error) {
	user, err := node.Accounts.Find(ctx, a.Email)
	if err != nil {
		return access.Actor{}, err
	}
	actor, err := node.Accounts.Home(ctx, user.ID)
	actor.Unmetered = true
	return actor, err
}

type userCommands struct {
	Add userAddCommand `cmd:"" help:"Make an account."`
	Set userSetCommand `cmd:"" help:"Change an account."`

	ForgetSubscription userForgetCommand `cmd:"" help:"End a subscription that Stripe does not know, such as one from test mode."`
}

type userFlags struct {
	Tier  *string `placeholder:"NAME" help:"The user's tier."`
	Quota *string `placeholder:"N|unlimited|tier" help:"The user's own limit of live links, or tier to follow the tier's."`
	Admin *bool   `negatable:"" help:"Whether the user is an admin."`
}

func (f userFlags) changes() (changes accounts.Changes, err error) {
	changes = accounts.Changes{Tier: f.Tier, Admin: f.Admin}
	if f.Quota != nil {
		changes.Quota, err = accounts.ParseQuota(*f.Quota)
	}
	return changes, err
}

type userAddCommand struct {
	Email     string `arg:"" help:"The user's e-mail address."`
	userFlags `embed:""`
}

func (c *userAddCommand) Run(ctx context.Context, node *server.Server) error {
	changes, err := c.changes()
	if err != nil {
		return err
	}
	if _, err := node.Accounts.Add(ctx, access.Operator, c.Email, changes); err != nil {
		return err
	}
	return printUser(ctx, node, c.Email)
}

type userSetCommand struct {
	account   `embed:""`
	userFlags `embed:""`
	Suspend   *string `xor:"status" placeholder:"REASON" help:"Stop the user's links, login sessions and keys."`
	Restore   bool    `xor:"status" help:"End a suspension."`

	RemovePasskeys bool `help:"Forget the user's passkeys, and end the login sessions that used one."`
}

func (c *userSetCommand) Run(ctx context.Context, node *server.Server) error {
	changes, err := c.changes()
	changes.RemovePasskeys = c.RemovePasskeys
	switch {
	case err != nil:
		return err
	case c.Suspend != nil:
		changes.Suspended, changes.Reason = new(true), *c.Suspend
	case c.Restore:
		changes.Suspended = new(false)
	case changes.Tier == nil && changes.Quota == nil && changes.Admin == nil && !c.RemovePasskeys:
		return errors.New("say what to change, with --tier, --quota, --admin, --no-admin, --suspend, --restore or --remove-passkeys")
	}
	if _, err := node.Accounts.Set(ctx, access.Operator, c.Email, changes); err != nil {
		return err
	}
	return printUser(ctx, node, c.Email)
}

type userForgetCommand struct {
	account `embed:""`
}

func (c *userForgetCommand) Run(ctx context.Context, node *server.Server) error {
	user, err := node.Accounts.Find(ctx, c.Email)
	if err != nil {
		return err
	}
	if err := node.Billing.Forget(ctx, user.ID); err != nil {
		return err
	}
	return printUser(ctx, node, c.Email)
}

func printUser(ctx context.Context, node *server.Server, emailOrID string) error {
	user, err := node.Accounts.Profile(ctx, access.Operator, emailOrID)
	return printResult(fmt.Sprintf("id=%d email=%s tier=%s admin=%t quota=%d suspended=%t",
		user.ID, user.Email, user.Tier, user.Admin, user.Limit(), user.SuspendedAt != nil), err)
}

type loginLinkCommand struct {
	account `embed:""`
}

func (c *loginLinkCommand) Run(ctx context.Context, node *server.Server) error {
	actor, err := c.actor(ctx, node)
	if err != nil {
		return err
	}
	return printResult(node.LoginLinks.Issue(ctx, access.Operator, actor.UserID))
}

type keyCommands struct {
	Create keyCreateCommand `cmd:"" help:"Print a new API key for the user's own workspace."`
}

type keyCreateCommand struct {
	account  `embed:""`
	Name     string `default:"Command line" help:"What the key is called in Settings."`
	ReadOnly bool   `help:"Make a key that can read and cannot change anything."`
}

func (c *keyCreateCommand) Run(ctx context.Context, node *server.Server) error {
	actor, err := c.actor(ctx, node)
	if err != nil {
		return err
	}
	return printResult(node.Keys.Create(ctx, actor, c.Name, auth.Access(c.ReadOnly)))
}

func printResult(result string, err error) error {
	if err == nil {
		_, err = fmt.Println(result)
	}
	return err
}
