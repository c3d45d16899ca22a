package reputation

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terse/app/destination"
	"terse/models"
)

type buggySource struct{}

func (buggySource) Name() string { return "buggy" }

func (buggySource) Check(context.Context, destination.URL) (Verdict, error) { panic("a bug") }

func TestASourceThatPanicsHasGivenNoVerdict(t *testing.T) {
	db, err := models.Open(t.Context(), models.Options{DataDir: t.TempDir(), Now: time.Now})
	require.NoError(t, err)
	defer db.Close()
	var log strings.Builder
	gate := &Gate{db: db, log: slog.New(slog.NewTextHandler(&log, nil)), sources: []*Service{newService(buggySource{}, 1)}}
	require.Equal(t, Unanswered, gate.askServices(t.Context(), destination.URL{}, 1)[0].Outcome)
	require.Contains(t, log.String(), "panic: a bug")
}
