package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"terse/app/access"
	"terse/app/site"
	"terse/server"
)

type siteCommands struct {
	Show siteShowCommand `cmd:"" help:"Print the site's values."`
	Set  siteSetCommand  `cmd:"" help:"Change the site's values."`
}

type siteShowCommand struct{}

func (siteShowCommand) Run(ctx context.Context, node *server.Server) error {
	return printSite(node.Site.Get(ctx, access.Operator))
}

type siteSetCommand struct {
	Name             *string  `placeholder:"NAME" help:"The service's name, on every page and e-mail."`
	Accent           *string  `placeholder:"COLOUR" help:"The accent colour, such as 1a2b3c."`
	SupportEmail     *string  `placeholder:"EMAIL" help:"The address that people are told to ask at."`
	Terms            *string  `placeholder:"MARKDOWN" help:"The text of the terms, as in --terms=\"$$(cat terms.md)\"."`
	Privacy          *string  `placeholder:"MARKDOWN" help:"The text of the privacy policy."`
	Purpose          *string  `placeholder:"organisation|public" help:"What the server is for. It sets the sign-up and the default tier too."`
	SignUp           *string  `placeholder:"open|invite" help:"Who may have an account."`
	SignUpDomains    []string `placeholder:"DOMAIN,…" sep:"none" help:"The only domains that open sign-up takes."`
	DefaultTier      *string  `placeholder:"NAME" help:"The tier of new accounts."`
	EmailSignIn      *bool    `negatable:"" help:"Whether people can sign in by a mailed link."`
	InvitationSignUp *bool    `negatable:"" help:"Whether an invitation's link makes an account, with no provider."`
	Passkeys         *bool    `negatable:"" help:"Whether people can sign in with a passkey."`
	AdminPasskey     *bool    `negatable:"" help:"Whether the admin console needs a sign-in by passkey."`
	ReservedNames    []string `placeholder:"NAME,…" sep:"none" help:"Names on the main domain that only admins may give to links."`
}

func (c *siteSetCommand) Run(ctx context.Context, node *server.Server) error {
	joined := func(list []string) *string {
		if list == nil {
			return nil
		}
		return new(strings.Join(list, ","))
	}
	changes := site.Changes{
		Name: c.Name, Accent: c.Accent, SupportEmail: c.SupportEmail, Terms: c.Terms, Privacy: c.Privacy,
		Purpose: c.Purpose, SignUp: c.SignUp, DefaultTier: c.DefaultTier,
		SignUpDomains: joined(c.SignUpDomains), ReservedNames: joined(c.ReservedNames),
		EmailSignIn: c.EmailSignIn, InvitationSignUp: c.InvitationSignUp, Passkeys: c.Passkeys, AdminPasskey: c.AdminPasskey,
	}
	if changes == (site.Changes{}) {
		return errors.New("say what to change; terse site set --help lists the flags")
	}
	return printSite(node.Site.Update(ctx, access.Operator, changes, nil))
}

func printSite(values *site.Site, err error) error {
	if err != nil {
		return err
	}
	var lines []string
	for _, field := range values.Fields() {
		switch {
		case site.IsSwitch(field.Name):
			field.Saved = strconv.FormatBool(field.Saved != "")
		case field.Saved != "" && (field.Name == site.FieldTerms || field.Name == site.FieldPrivacy):
			field.Saved = fmt.Sprintf("(%d characters)", utf8.RuneCountInString(field.Saved))
		}
		lines = append(lines, field.Name+"="+field.Saved)
	}
	return printResult(strings.Join(lines, "\n"), nil)
}
