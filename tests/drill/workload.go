package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	visitors    = 32
	cachedLinks = 200
	freeQuota   = 10
	staleTarget = time.Second
)

// workload is the drill's clients, and what they have seen.
type workload struct {
	*cluster
	// The visited links have an account of their own, so that its statistics count only them.
	visitedKey, makerKey, freeKey string
	visited                       []string

	serial                           atomic.Int64
	visits, failedVisits             atomic.Int64
	newChecked, newMissing           atomic.Int64
	changesChecked, changesUnseen    atomic.Int64
	quotaRefusals, overQuota, reused atomic.Int64
	// acknowledged maps each code to its destination.
	acknowledged sync.Map
	creates      successes
}

func newWorkload(ctx context.Context, c *cluster) (w *workload, err error) {
	w = &workload{cluster: c}
	if _, err := c.terse(ctx, "tier", "set", "premium", "--links", "1000000"); err != nil {
		return nil, err
	}
	for _, account := range []struct {
		email, tier string
		key         *string
	}{
		{"visited@example.com", "premium", &w.visitedKey},
		{"maker@example.com", "premium", &w.makerKey},
		{"free@example.com", "free", &w.freeKey},
	} {
		if _, err := c.terse(ctx, "user", "add", account.email, "--tier", account.tier); err != nil {
			return nil, err
		}
		if *account.key, err = c.terse(ctx, "key", "create", account.email); err != nil {
			return nil, err
		}
	}
	for i := range cachedLinks {
		created := w.call(ctx, http.MethodPost, "/v1/urls", w.visitedKey, map[string]string{"long_url": visitedPage(i)})
		if created.status != http.StatusCreated {
			return nil, fmt.Errorf("making the links to visit gave %d", created.status)
		}
		w.visited = append(w.visited, created.body.Code)
	}
	return w, nil
}

func visitedPage(i int) string { return fmt.Sprint("https://example.com/visited/", i) }

// start returns a function that lets each client finish what it is doing, and waits for that.
func (w *workload) start(ctx context.Context, rate int) (stop func()) {
	var clients sync.WaitGroup
	var stopping atomic.Bool
	w.creates.reset()
	repeat := func(count int, every time.Duration, act func(context.Context)) {
		for range count {
			clients.Go(func() {
				ticks := time.NewTicker(every)
				defer ticks.Stop()
				for ; !stopping.Load(); <-ticks.C {
					act(ctx)
				}
			})
		}
	}
	repeat(visitors, time.Second*visitors/time.Duration(rate), w.visit)
	repeat(2, 100*time.Millisecond, func(ctx context.Context) { w.create(ctx, w.front, "") })
	repeat(2, 100*time.Millisecond, func(ctx context.Context) { w.create(ctx, w.front, fmt.Sprint("alias-", w.serial.Add(1))) })
	repeat(4, 100*time.Millisecond, func(ctx context.Context) { _ = w.edit(ctx, w.front) })
	repeat(1, 2*time.Second, w.block)
	repeat(3, 250*time.Millisecond, w.pressQuota)
	return func() {
		stopping.Store(true)
		clients.Wait()
	}
}

func (w *workload) call(ctx context.Context, method, path, key string, fields map[string]string) reply {
	return send(ctx, method, w.front, path, key, fields)
}

// askNodes asks each node itself, without counting a click, and returns the answers of those that gave one.
func (w *workload) askNodes(ctx context.Context, code string) (answers []reply) {
	for _, i := range rand.Perm(len(w.nodes)) { // Whichever is first fills Redis for the others, whose version may differ.
		if answer := send(ctx, http.MethodHead, w.nodes[i].address, "/"+code, "", nil); answer.status != 0 &&
			answer.status != http.StatusServiceUnavailable {
			answers = append(answers, answer)
		}
	}
	return answers
}

func (w *workload) visit(ctx context.Context) {
	i := rand.IntN(len(w.visited))
	answer := w.call(ctx, http.MethodGet, "/"+w.visited[i], "", nil)
	w.visits.Add(1)
	countFailure(&w.failedVisits, answer.status != http.StatusFound || answer.location != visitedPage(i), "a visit", answer)
}

// create returns the code of a new link, or nothing. An alias is asked for first, so that caches hold "not found".
func (w *workload) create(ctx context.Context, address, alias string) (code, host string) {
	host = fmt.Sprintf("site%d.example.com", w.serial.Add(1))
	if alias != "" {
		w.askNodes(ctx, alias)
	}
	begun := time.Now()
	fields := map[string]string{"long_url": "https://" + host, "custom_alias": alias}
	created := send(ctx, http.MethodPost, address, "/v1/urls", w.makerKey, fields)
	if created.status != http.StatusCreated {
		return "", ""
	}
	w.creates.add(begun)
	_, seen := w.acknowledged.LoadOrStore(created.body.Code, "https://"+host)
	countFailure(&w.reused, seen, "a code", created)
	for _, answer := range w.askNodes(ctx, created.body.Code) {
		w.newChecked.Add(1)
		countFailure(&w.newMissing, answer.location != "https://"+host, "a new link", answer)
	}
	return created.body.Code, host
}

// awaitCreate waits until a link that was asked for from now on has been made.
func (w *workload) awaitCreate(ctx context.Context) error {
	now := time.Now()
	return await(ctx, func() error {
		if !w.creates.anyBegunAfter(now) {
			return errors.New("links cannot be made any more")
		}
		return nil
	})
}

// edit makes a link and changes it. It fails if either is refused.
func (w *workload) edit(ctx context.Context, address string) error {
	code, host := w.create(ctx, address, "")
	edited := "https://" + host + "/edited"
	if code == "" || send(ctx, http.MethodPatch, address, "/v1/urls/"+code, w.makerKey,
		map[string]string{"long_url": edited}).status != http.StatusOK {
		return fmt.Errorf("a link cannot be made and edited at %s", address)
	}
	w.acknowledged.Store(code, edited)
	w.checkChange(ctx, code, func(answer reply) bool { return answer.location == edited })
	return nil
}

func (w *workload) block(ctx context.Context) {
	code, host := w.create(ctx, w.front, "")
	if code == "" {
		return
	}
	w.acknowledged.Store(code, "")
	// A command would wait a day for a standby.
	limited, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if _, err := w.terse(limited, "block", "add", host); err == nil {
		w.checkChange(ctx, code, func(answer reply) bool { return answer.status == http.StatusForbidden })
	}
}

func (w *workload) checkChange(ctx context.Context, code string, seen func(reply) bool) {
	time.Sleep(staleTarget)
	for _, answer := range w.askNodes(ctx, code) {
		w.changesChecked.Add(1)
		countFailure(&w.changesUnseen, !seen(answer), "a change", answer)
	}
}

// pressQuota keeps a free account at its limit, freeing one slot each time for several clients to race for.
func (w *workload) pressQuota(ctx context.Context) {
	fields := map[string]string{"long_url": fmt.Sprint("https://example.com/free/", w.serial.Add(1))}
	refused := w.call(ctx, http.MethodPost, "/v1/urls", w.freeKey, fields).status == http.StatusForbidden
	list := w.call(ctx, http.MethodGet, "/v1/urls", w.freeKey, nil)
	countFailure(&w.overQuota, len(list.body.Items) > freeQuota, "the quota", list)
	if refused && len(list.body.Items) > 0 {
		w.quotaRefusals.Add(1)
		w.call(ctx, http.MethodDelete, "/v1/urls/"+list.body.Items[0].Code, w.freeKey, nil)
	}
}

// countFailure counts a failure, and shows the first few of each kind.
func countFailure(count *atomic.Int64, failed bool, what string, answer reply) {
	if failed && count.Add(1) <= 5 {
		say(fmt.Sprintf("  %s went wrong: %+v", what, answer))
	}
}
