package reputation

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"
	"gorm.io/gorm/clause"

	"terse/app/destination"
	"terse/internal/panics"
	"terse/models"
)

// Three tries and their two pauses end within 2.8 seconds.
const (
	tries      = 3
	tryTimeout = 850 * time.Millisecond
	firstPause = 50 * time.Millisecond
)

var (
	// errOutOfScope is for a destination of a kind that the service never judges.
	errOutOfScope = errors.New("it does not judge this kind of destination")
	// errThisDestination is a failure that the destination caused. It must not count against the
	// service, or a few odd URLs would switch a source off for everyone.
	errThisDestination = errors.New("it has no verdict on this destination")
)

// Source is the client of an outside service that judges destinations.
type Source interface {
	Name() string
	// Check makes one attempt. It wraps an error that is not worth a retry in backoff.Permanent.
	// No error holds a key or the destination, so all are fit to log.
	Check(ctx context.Context, url destination.URL) (Verdict, error)
}

// Service is a Source with what this node knows of its health and its limits.
type Service struct {
	Source
	breaker breaker
	bulk    *rate.Limiter
}

func newService(source Source, bulkPerSecond int) *Service {
	return &Service{Source: source, bulk: rate.NewLimiter(rate.Limit(bulkPerSecond), bulkPerSecond)}
}

// askServices asks them all side by side.
func (g *Gate) askServices(ctx context.Context, url destination.URL, attempts uint) []Finding {
	findings := make([]Finding, len(g.sources))
	var asking sync.WaitGroup
	for i, service := range g.sources {
		asking.Go(func() {
			err := panics.Catch(func() error {
				findings[i] = g.ask(ctx, service, url, attempts)
				return nil
			})
			if err != nil {
				g.log.ErrorContext(ctx, "asking a reputation source failed", "source", service.Name(), "error", err)
				findings[i] = Finding{Source: service.Name(), Outcome: Unanswered, Detail: "its answer could not be read"}
			}
		})
	}
	asking.Wait()
	return findings
}

func (g *Gate) ask(ctx context.Context, service *Service, url destination.URL, attempts uint) Finding {
	name := service.Name()
	if attempts = service.breaker.admit(g.db.Now(), attempts); attempts == 0 {
		return Finding{Source: name, Outcome: Unanswered, Detail: "not asked, because it has been failing", outage: true}
	}
	verdict, err := service.try(ctx, url, attempts)
	switch {
	case err == nil:
		g.note(ctx, service, "")
		return g.finding(name, verdict)
	case errors.Is(err, errOutOfScope):
		return Finding{Source: name, Outcome: Skipped, Detail: err.Error()}
	case ctx.Err() == nil && !errors.Is(err, errThisDestination):
		g.log.WarnContext(ctx, "a reputation source gave no verdict", "source", name, "error", err)
		g.note(ctx, service, err.Error())
	}
	return Finding{Source: name, Outcome: Unanswered, Detail: err.Error(), outage: !errors.Is(err, errThisDestination)}
}

func (s *Service) try(ctx context.Context, url destination.URL, attempts uint) (Verdict, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstPause
	return backoff.Retry(ctx, func() (Verdict, error) {
		ctx, cancel := context.WithTimeout(ctx, tryTimeout)
		defer cancel()
		return s.Check(ctx, url)
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(attempts))
}

// note tells the breaker how a lookup went, and the other nodes when that is news.
func (g *Gate) note(ctx context.Context, service *Service, problem string) {
	state := models.ServiceState{Name: service.Name(), Problem: problem, AskedAt: g.db.Now()}
	if news := service.breaker.record(state.AskedAt, problem == ""); !news {
		return
	}
	err := g.db.Write(ctx, func(tx *models.Tx) error { return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&state).Error })
	if err != nil {
		g.log.WarnContext(ctx, "a reputation source's state was not saved", "source", state.Name, "error", err)
	}
}
