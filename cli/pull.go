package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"

	"terse/app/access"
	"terse/app/accounts"
	"terse/app/pulls"
	"terse/internal/text"
	"terse/models"
	"terse/server"
)

// pull takes the account and the address in either order, and needs no account where there is only one.
func (c *importCommand) pull(ctx context.Context, node *server.Server) error {
	owner, address := c.account, c.File
	if address == "" || strings.Contains(owner.Email, "://") {
		owner.Email, address = c.File, c.Email
	}
	if owner.Email == "" {
		users, err := node.Accounts.Search(ctx, access.Operator, accounts.Query{})
		if err != nil {
			return err
		} else if len(users.Items) != 1 {
			return errors.New("say whose links they become: terse import EMAIL --from shlink URL")
		}
		owner.Email = strconv.FormatInt(users.Items[0].ID, 10)
	}
	actor, err := owner.actor(ctx, node)
	if err != nil {
		return err
	}
	key, err := shlinkKey(ctx)
	if err != nil {
		return err
	}
	started, err := node.Pulls.Start(ctx, actor, address, key)
	if err != nil {
		return err
	}
	stopShowing := showProgress(ctx, node, actor, started.ID)
	pull, err := node.Pulls.Finish(ctx, actor, started.ID)
	if stopShowing(); ctx.Err() != nil { // Whoever interrupts it does not expect their key to be kept.
		stopped := node.Pulls.Stop(context.WithoutCancel(ctx), actor, started.ID)
		return errors.Join(errors.New("the import was stopped. Run it again for the rest: nothing is counted twice"), stopped)
	} else if err != nil {
		return fmt.Errorf("the import did not finish. Run it again for the rest: %w", err)
	}
	return printPull(ctx, node, pull)
}

// shlinkKey is no argument, which other users of the machine could read.
func shlinkKey(ctx context.Context) (string, error) {
	if key := os.Getenv("SHLINK_API_KEY"); key != "" {
		return key, nil
	}
	if isatty.IsTerminal(os.Stdin.Fd()) {
		fmt.Fprint(os.Stderr, "Shlink's API key: ")
	}
	lines := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // A last line needs no end.
		lines <- strings.TrimSpace(line)
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case key := <-lines:
		if key == "" {
			return "", errors.New("give Shlink's API key in SHLINK_API_KEY, or on standard input")
		}
		return key, nil
	}
}

// showProgress prints a line whenever there is news, until stop is called.
func showProgress(ctx context.Context, node *server.Server, actor access.Actor, id int64) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var showing sync.WaitGroup
	showing.Go(func() {
		for shown := ""; ctx.Err() == nil; {
			if pull, err := node.Pulls.Get(ctx, actor, id); err == nil && pull.Status == models.ImportRunning {
				if progress := pull.Progress(node.DB.Now()); progress != shown {
					shown = progress
					fmt.Fprintln(os.Stderr, progress)
				}
			}
			select {
			case <-ctx.Done():
			case <-time.After(2 * time.Second):
			}
		}
	})
	return func() { cancel(); showing.Wait() }
}

func printPull(ctx context.Context, node *server.Server, pull *pulls.Pull) error {
	out := bufio.NewWriter(os.Stdout)
	for difference, err := range node.Pulls.Differences(ctx, pull) {
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(out, "%s: %s\n", difference.Address, difference.Reason)
	}
	for _, note := range pull.Notes {
		_, _ = fmt.Fprintln(out, note)
	}
	_, _ = fmt.Fprintf(out, "This run made %s, changed %s and added %s.\n",
		text.Count(pull.Created, "link"), text.Count(pull.Updated, "link"), text.Count(pull.AddedVisits, "visit"))
	if pull.Status != models.ImportDone {
		return errors.Join(out.Flush(), fmt.Errorf("the import failed. %s", pull.Failure))
	}
	_, _ = fmt.Fprintf(out, "%s Links that differ: %d.\n", pull.Summary(), pull.Differences)
	return out.Flush()
}
