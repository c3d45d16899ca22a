package admin

import (
	"context"
	"fmt"
	"sync"
	"time"

	"terse/app/doctor"
	"terse/app/reputation"
	"terse/internal/panics"
)

const (
	// probesKept spares the services a call for every view of the page.
	probesKept = time.Minute
	// probeWait is as long as the page waits for one that hangs.
	probeWait = 3 * time.Second
)

// outsideServices tries the outside services that keep no record of their own, such as sign-in and mail.
type outsideServices struct {
	checks []doctor.Check

	mu     sync.Mutex
	tried  time.Time
	states []reputation.State
}

func (s *outsideServices) statesAt(ctx context.Context, now time.Time) []reputation.State {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now.Sub(s.tried) < probesKept {
		return s.states
	}
	// An admin who leaves the page must not leave failures for the next one.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeWait)
	defer cancel()
	states := make([]reputation.State, len(s.checks))
	var probes sync.WaitGroup
	for i, check := range s.checks {
		probes.Go(func() {
			states[i] = reputation.State{Name: check.Name, Health: reputation.Working, At: &now}
			if err := within(ctx, check); err != nil {
				states[i].Health, states[i].Detail = reputation.Failing, err.Error()
			}
		})
	}
	probes.Wait()
	s.tried, s.states = now, states
	return states
}

// within does not wait for a check that outlasts its context, as the mail client's can.
func within(ctx context.Context, check doctor.Check) error {
	outcome := make(chan error, 1)
	go func() { outcome <- panics.Catch(func() error { return check.Run(ctx) }) }()
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return fmt.Errorf("no answer within %s", probeWait)
	}
}
