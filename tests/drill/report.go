package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"terse/tests/programs"
)

const recoveryTarget = 5 * time.Second

func report(ctx context.Context, w *workload) (missed error) {
	fmt.Print("| | Seen | Target | Met |\n| --- | --- | --- | --- |\n")
	row := func(name, target string, met bool, seen string) {
		verdict := "yes"
		if !met {
			verdict, missed = "**no**", errors.New("a target was missed")
		}
		fmt.Printf("| %s | %s | %s | %s |\n", name, seen, target, verdict)
	}
	// A row with nothing checked has shown nothing.
	none := func(name string, failed, checked int64, what string) {
		row(name, "0", failed == 0 && checked > 0, fmt.Sprintf("%d of %s %s", failed, humanize.Comma(checked), what))
	}

	lost, made := w.lostLinks(ctx)
	none("Acknowledged links lost", lost, made, "links")
	none("Codes given twice", w.reused.Load(), made, "links")
	none("Quota exceeded", w.overQuota.Load(), w.quotaRefusals.Load(), "times at the limit")
	none("A new link that is 404 on a node", w.newMissing.Load(), w.newChecked.Load(), "answers")
	none("An edit or block unseen on a node after 1 s", w.changesUnseen.Load(), w.changesChecked.Load(), "answers")

	visits, failed := w.visits.Load(), w.failedVisits.Load()
	row("Failed visits to cached links", "1 in 100,000", failed*100_000 <= visits, fmt.Sprintf("%d of %s", failed, humanize.Comma(visits)))

	recovery, seen := time.Duration(1<<62), "never"
	if recovered := w.recoveredAt.Load(); recovered != nil {
		recovery = recovered.Sub(*w.promotedAt.Load())
		seen = fmt.Sprintf("%.1f s", recovery.Seconds())
	}
	row("Creates working again after the promotion began", "5 s", recovery <= recoveryTarget, seen)

	served := visits - failed
	counted := w.countedClicks(ctx, served)
	row("Clicks counted against redirects served", fmt.Sprintf("none missing; at most the %d in flight extra", visitors),
		counted >= served && counted <= served+visitors, fmt.Sprintf("%s against %s", humanize.Comma(counted), humanize.Comma(served)))

	checks, err := w.terse(ctx, "doctor")
	row("`terse doctor` afterwards", "all hold", err == nil, fmt.Sprintf("%d checks hold", strings.Count(checks, "ok ")))
	return errors.Join(missed, err)
}

// lostLinks allows for an edit or a block that was committed but whose answer was lost.
func (w *workload) lostLinks(ctx context.Context) (lost, made int64) {
	for code, destination := range w.acknowledged.Range {
		answer, want := w.call(ctx, http.MethodHead, fmt.Sprint("/", code), "", nil), fmt.Sprint(destination)
		redirects := answer.status == http.StatusFound && strings.HasPrefix(answer.location, want)
		if made++; !redirects && (want != "" || answer.status != http.StatusForbidden) {
			lost++
		}
	}
	return lost, made
}

// countedClicks waits for the figure to reach what was served, and then to stand still.
func (w *workload) countedClicks(ctx context.Context, served int64) (counted int64) {
	_ = programs.Await(func() error {
		before := counted
		time.Sleep(time.Second)
		if counted = w.call(ctx, http.MethodGet, "/v1/stats", w.visitedKey, nil).body.Clicks; counted < served || counted != before {
			return errors.New("not yet")
		}
		return nil
	})
	return counted
}
