package cli

import (
	"context"
	"fmt"
	"net"

	"terse/app/admin/audit"
	"terse/server"
)

type serveCommand struct{}

func (serveCommand) Run(ctx context.Context, node *server.Server) error {
	if _, err := node.Audience(); err != nil { // A bad setting is named before anything is announced.
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", node.Config.Listen)
	if err != nil {
		return fmt.Errorf("cannot listen; choose another address with TERSE_LISTEN: %w", err)
	}
	node.TuneRuntime()
	node.Log.Info("serving", "url", node.Config.BaseURL, "listen", listener.Addr().String())
	if err := offerFirstAdmin(ctx, node); err != nil {
		return err
	}
	return node.Serve(audit.Unattributed(ctx), listener)
}

func offerFirstAdmin(ctx context.Context, node *server.Server) error {
	hasAdmin, err := node.Accounts.HasAdmin(ctx)
	if err != nil || hasAdmin || len(node.Config.AdminEmails) > 0 {
		return err
	}
	link, err := node.LoginLinks.IssueFirstAdmin(ctx)
	if err == nil {
		_, err = fmt.Printf("There is no admin yet. Open this link within 15 minutes to become the first:\n\n  %s\n\n", link)
	}
	return err
}
