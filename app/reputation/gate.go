// Package reputation is the gate that every destination passes before it is saved.
package reputation

import (
	"context"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/fault"
)

const (
	tries       = 3
	tryTimeout  = 850 * time.Millisecond
	firstPause  = 50 * time.Millisecond
	retryAdvice = 10 * time.Second
)

// Source is an outside service that judges destinations.
type Source interface {
	Name() string
	// Check makes one attempt. It wraps an error that is not worth a retry in backoff.Permanent.
	Check(ctx context.Context, url destination.URL) (Verdict, error)
}

// Gate is the one check that every destination passes before it is saved.
type Gate struct {
	// Own is Terse's public address.
	Own          destination.URL
	AllowPrivate bool
	Blocks       *blocks.Service
	Sources      []Source
	Log          *slog.Logger
}

// Check refuses a destination that must not be saved. It calls outside services, so no transaction may be open.
func (g *Gate) Check(ctx context.Context, url destination.URL) error {
	if g.isOwn(url) {
		return fault.New(fault.UnsafeDestination, "This is already one of this service's own addresses. Shorten the page that it leads to.")
	}
	if !g.AllowPrivate && url.Private() {
		return fault.New(fault.UnsafeDestination, "%s is a private or local address, which other people cannot reach. Use a public one.", url.Host)
	}
	block, err := g.Blocks.Match(ctx, url)
	if err != nil {
		return err
	}
	if block != nil {
		return fault.New(fault.UnsafeDestination, "Links to %s are blocked here: %s", block.Pattern, block.Reason)
	}
	for _, source := range g.Sources {
		if err := g.ask(ctx, source, url); err != nil {
			return err
		}
	}
	return nil
}

// isOwn ignores the port, except on a developer's machine, where other ports are other programs.
func (g *Gate) isOwn(url destination.URL) bool {
	return url.Host == g.Own.Host && (!url.Private() || url.Port == g.Own.Port)
}

func (g *Gate) ask(ctx context.Context, source Source, url destination.URL) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstPause
	verdict, err := backoff.Retry(ctx, func() (Verdict, error) {
		ctx, cancel := context.WithTimeout(ctx, tryTimeout)
		defer cancel()
		return source.Check(ctx, url)
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(tries))
	if err != nil {
		g.Log.WarnContext(ctx, "a reputation source gave no verdict", "source", source.Name(), "error", err)
		unavailable := fault.New(fault.CheckUnavailable, "The destination could not be checked just now, so nothing was saved. Try again in a moment.")
		unavailable.RetryAfter = retryAdvice
		return unavailable
	}
	if verdict.Listed {
		return fault.New(fault.UnsafeDestination, "%s lists this destination as suspected %s, so it cannot be shortened.", source.Name(), verdict.Threat)
	}
	return nil
}
