package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// A command that passes either cap is killed, which fails the run.
const (
	memoryCap = "--data=536870912"
	timeCap   = 3 * time.Minute
)

// cost is what one command took.
type cost struct {
	job       string
	took      time.Duration
	megabytes float64
}

// growth runs each command that reads or writes every link, at two sizes.
func (b *bench) growth() error {
	usual, err := b.costsAt(10_000)
	if err != nil {
		return err
	}
	tenfold, err := b.costsAt(100_000)
	for i, large := range tenfold {
		slower, larger := float64(large.took)/float64(usual[i].took), large.megabytes/usual[i].megabytes
		// Ten times the rows make each index about a quarter deeper.
		b.row(large.job+", 100,000 links against 10,000", "12.5 × the time, 2 × the memory", slower <= 12.5 && larger <= 2,
			"%.1f s: %.1f ×; %.0f MB: %.1f ×", large.took.Seconds(), slower, large.megabytes, larger)
	}
	return err
}

func (b *bench) costsAt(rows int) (costs []cost, err error) {
	const email = "owner@example.com"
	in := func(name string) string { return filepath.Join(b.scratch, fmt.Sprint(rows, "-", name)) }
	file := shlinkExport(rows)
	if err := errors.Join(os.WriteFile(in("links.csv"), file, 0o600), writeWorkbook(in("links.xlsx"), file)); err != nil {
		return nil, err
	}
	allMade := fmt.Sprintf(": %d created", rows)
	for _, step := range []struct {
		job, data, prints string
		args              []string
	}{
		{"Importing CSV", "csv", allMade, []string{"import", email, in("links.csv")}},
		{"Importing xlsx", "xlsx", allMade, []string{"import", email, in("links.xlsx")}},
		{"Exporting", "csv", fmt.Sprintf("Article %d,", rows-1), []string{"export", email}},
		{"A backup", "csv", "", []string{"backup", in("saved.db")}},
		{"A restore", "restored", "", []string{"restore", in("saved.db")}},
		{"`terse doctor`", "restored", "", []string{"doctor"}},
	} {
		settings := []string{"TERSE_DATA_DIR=" + in(step.data)}
		if step.prints == allMade {
			if _, err := b.output(settings, b.binary, "user", "add", email, "--tier", "premium", "--quota", strconv.Itoa(rows)); err != nil {
				return nil, err
			}
		}
		spent, printed, err := b.capped(settings, step.args)
		if err != nil || !strings.Contains(printed, step.prints) {
			return nil, errors.Join(err, fmt.Errorf("%s of %d links printed %.500s", step.args[0], rows, printed))
		}
		spent.job = step.job
		costs = append(costs, spent)
	}
	return costs, nil
}

// capped polls the peak memory, since the figure that comes with a child's exit includes its parent's.
func (b *bench) capped(settings, args []string) (spent cost, printed string, err error) {
	ctx, cancel := context.WithTimeout(b.ctx, timeCap)
	defer cancel()
	var output strings.Builder
	running := process{command: exec.CommandContext(ctx, "prlimit", append([]string{memoryCap, b.binary}, args...)...)}
	running.command.Env, running.command.Stdout, running.command.Stderr = settings, &output, &output
	start, ended := time.Now(), make(chan error, 1)
	if err := running.command.Start(); err != nil {
		return spent, "", err
	}
	go func() { ended <- running.command.Wait() }()
	for {
		select {
		case err := <-ended:
			spent.took = time.Since(start)
			return spent, output.String(), err
		case <-time.After(5 * time.Millisecond):
			peak, _ := running.megabytes("VmHWM") // It is 0 once the process has gone.
			spent.megabytes = max(spent.megabytes, peak)
		}
	}
}

// writeWorkbook keeps the text in shared strings, as Excel does.
func writeWorkbook(path string, file []byte) error {
	rows, err := csv.NewReader(bytes.NewReader(file)).ReadAll()
	if err != nil {
		return err
	}
	book := excelize.NewFile()
	for i := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &rows[i]); err != nil {
			return err
		}
	}
	return errors.Join(book.SaveAs(path), book.Close())
}
