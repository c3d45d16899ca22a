// Package redis is the connection to Redis or Valkey. It is only ever a cache, so when it is down
// or hangs, callers are told at once and go on without it.
package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

const (
	// ProbeInterval is how often Probe should run.
	ProbeInterval = 250 * time.Millisecond
	// CallTimeout is the longest that a request waits for Redis.
	CallTimeout  = 250 * time.Millisecond
	probeTimeout = time.Second
)

// ErrAway means that Redis was not asked, because it has not been answering.
var ErrAway = errors.New("redis is away")

// Client stops asking after a failure, until a probe succeeds.
type Client struct {
	client goredis.UniversalClient
	// Prefix begins every key. It holds the installation's epoch, which a restore changes.
	Prefix string
	log    *slog.Logger
	away   atomic.Bool
}

// Open makes no connection, so a node starts while Redis is down.
func Open(address, epoch string, log *slog.Logger) (*Client, error) {
	client, err := newClient(address)
	if err != nil {
		if malformed, ok := errors.AsType[*url.Error](err); ok {
			err = malformed.Err // The rest would quote the password.
		}
		return nil, fmt.Errorf("REDIS_URL: %w", err)
	}
	return &Client{client: client, Prefix: "terse:" + epoch + ":", log: log}, nil
}

// newClient picks Sentinel for a URL with master_name, Cluster for one with addr or cluster=true, and else one server.
// It turns off retries, and lets deadlines bound sockets, which by default they do not.
func newClient(address string) (goredis.UniversalClient, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	query := parsed.Query()
	switch {
	case query.Has("master_name"):
		options, err := goredis.ParseFailoverURL(address)
		if err != nil {
			return nil, err
		}
		options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries, options.DialTimeout = true, -1, 1, CallTimeout
		return goredis.NewFailoverClient(options), nil
	case query.Has("addr") || query.Get("cluster") == "true":
		query.Del("cluster")
		parsed.RawQuery = query.Encode()
		options, err := goredis.ParseClusterURL(parsed.String())
		if err != nil {
			return nil, err
		}
		options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries, options.DialTimeout = true, -1, 1, CallTimeout
		return goredis.NewClusterClient(options), nil
	default:
		options, err := goredis.ParseURL(address)
		if err != nil {
			return nil, err
		}
		options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries, options.DialTimeout = true, -1, 1, CallTimeout
		return goredis.NewClient(options), nil
	}
}

// Do runs commands under a short deadline. A missing key is not a failure.
func (c *Client) Do(commands func(context.Context, goredis.UniversalClient) error) error {
	if c.away.Load() {
		return ErrAway
	}
	ctx, cancel := context.WithTimeout(context.Background(), CallTimeout)
	defer cancel()
	err := commands(ctx, c.client)
	if err == nil || errors.Is(err, goredis.Nil) {
		return nil
	}
	if c.away.CompareAndSwap(false, true) {
		c.log.Warn("Redis does not answer; going on with local caches and local limits", "error", err)
	}
	return err
}

// Ping writes, since a server that has become a replica would still answer PING.
func (c *Client) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return c.client.Set(ctx, c.Prefix+"probe", "", time.Minute).Err()
}

// Probe puts Redis back to use once it answers again.
func (c *Client) Probe(ctx context.Context) error {
	if c.away.Load() && c.Ping(ctx) == nil {
		c.away.Store(false)
		c.log.Info("Redis answers again")
	}
	return nil
}

// Up reports whether Redis is in use.
func (c *Client) Up() bool { return !c.away.Load() }

// Close closes the connections.
func (c *Client) Close() error { return c.client.Close() }
