// Package chart draws figures over time as SVG.
package chart

import (
	"fmt"
	"slices"
	"strings"
)

// View is one measure over evenly spaced periods.
type View struct {
	// Unit is the singular of what is counted, such as "click".
	Unit string
	// Period heads the first column of the table, such as "Day".
	Period string
	Points []Point
	// Compared, if there are any, are drawn in place of the points' own values.
	Compared []Series
}

// Series is one of several lines, with a value for each point.
type Series struct {
	Name   string
	Values []int64
}

// Point is one period. Tick is its short name, for the axis.
type Point struct {
	Label, Tick string
	Value       int64
}

const (
	gridSteps = 4
	mostTicks = 6
)

func (v View) values() []int64 {
	values := make([]int64, len(v.Points))
	for i, point := range v.Points {
		values[i] = point.Value
	}
	return values
}

// ceiling is the top of the axis: the least that clears every value with round grid lines.
func (v View) ceiling() int64 {
	drawn := []int64{1}
	for _, series := range v.Compared {
		drawn = append(drawn, series.Values...)
	}
	if len(v.Compared) == 0 {
		drawn = append(drawn, v.values()...)
	}
	peak := slices.Max(drawn)
	for magnitude := int64(1); ; magnitude *= 10 {
		for _, step := range []int64{1, 2, 3, 5} {
			if top := step * magnitude * gridSteps; top >= peak {
				return top
			}
		}
	}
}

// span is the number of gaps between points.
func (v View) span() int64 { return int64(max(len(v.Points)-1, 1)) }

// tick numbers the labelled points from the latest, which is always one of them.
func (v View) tick(i int) (number int, labelled bool) {
	every := (len(v.Points) + mostTicks - 1) / mostTicks
	back := len(v.Points) - 1 - i
	return back / every, back%every == 0
}

// trace is an SVG path through the values, in a box 100 units wide and high.
func trace(values []int64, ceiling int64) string {
	var path strings.Builder
	command := 'M'
	for i, value := range values {
		x := 100 * float64(i) / float64(max(len(values)-1, 1))
		fmt.Fprintf(&path, "%c%.4g %.4g", command, x, 100-100*float64(value)/float64(ceiling))
		command = 'L'
	}
	return path.String()
}
