// Bench measures Terse against nginx and a bare net/http handler, in one run on loopback, and
// prints a table. It needs wrk, nginx and PostgreSQL, and reads memory from Linux's /proc.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Run      time.Duration `default:"30s" help:"Length of the main redirect run and of each cold-cache run. The others take a third of it."`
	Only     []string      `enum:"redirects,limits,creates,cold,lists,reports,campaigns,folding,imports,shlink,growth,memory" default:"redirects,limits,creates,cold,lists,reports,campaigns,folding,imports,shlink,growth,memory" help:"The parts to run."`
	Dir      string        `type:"path" help:"Keep the sample data in this folder, to use it again. By default it is temporary."`
	Bare     []string      `hidden:"" help:"Serve the bare baseline: an address, and a file of names and destinations."`
	Profiled string        `hidden:"" help:"Serve Terse, and write a profile of the processor to this file."`
}

func main() {
	var opts options
	command := kong.Parse(&opts, kong.Name("bench"))
	if opts.Bare != nil {
		command.FatalIfErrorf(serveBare(opts.Bare[0], opts.Bare[1]))
	}
	if opts.Profiled != "" {
		command.FatalIfErrorf(serveProfiled(opts.Profiled))
		return
	}
	command.FatalIfErrorf(run(opts))
}

func run(opts options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b, err := newBench(ctx, opts)
	if err != nil {
		return err
	}
	defer b.close()

	for _, part := range []struct {
		name    string
		measure func() error
	}{
		{"redirects", b.redirects}, {"limits", b.limits}, {"creates", b.creates}, {"cold", b.coldCache}, {"lists", b.lists},
		{"reports", b.reports}, {"campaigns", b.campaigns}, {"folding", b.folding}, {"imports", b.imports}, {"shlink", b.pulls},
		{"growth", b.growth}, {"memory", b.reportMemory},
	} {
		if !slices.Contains(opts.Only, part.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", part.name)
		if err := part.measure(); err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
	}
	fmt.Print("| | Measured | Target | Met |\n| --- | --- | --- | --- |\n", b.table.String())
	return nil
}
