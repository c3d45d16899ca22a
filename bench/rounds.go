package main

import (
	"cmp"
	"fmt"
	"slices"
)

// rounds is how often each side of a comparison runs. They take turns, so that a slow minute on the host slows them all.
const rounds = 5

// figures holds one measurement from each round.
type figures []float64

// over divides round by round.
func (f figures) over(baseline figures) figures {
	ratios := make(figures, len(f))
	for round := range f {
		ratios[round] = f[round] / baseline[round]
	}
	return ratios
}

// spread gives the median with its unit, and then the range: "0.66 × nginx (0.61 to 0.70)".
func (f figures) spread(decimals int, unit string) string {
	return fmt.Sprintf("%.[1]*[2]f %[3]s (%.[1]*[4]f to %.[1]*[5]f)", decimals, median(f), unit, slices.Min(f), slices.Max(f))
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
