package main

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
)

const dotRadius = 9

// draw outlines the countries of the coarse atlas, and has a dot for each that is small enough to be only in the fine one.
func draw(coarse, fine map[string][]ring) []byte {
	var outlines, dots []byte
	var all []image.Point
	for _, code := range slices.Sorted(maps.Keys(coarse)) {
		path := ""
		for _, border := range coarse[code] {
			points := border.project()
			path, all = path+trace(points), append(all, points...)
		}
		outlines = fmt.Appendf(outlines, "<path id=%q d=%q/>\n", code, path)
	}
	for _, code := range slices.Sorted(maps.Keys(fine)) {
		if coarse[code] == nil {
			mainland := bounds(slices.MaxFunc(fine[code], func(a, b ring) int { return cmp.Compare(len(a), len(b)) }).project())
			centre := mainland.Min.Add(mainland.Max).Div(2)
			dots, all = fmt.Appendf(dots, `<circle id=%q cx="%d" cy="%d" r="%d"/>`+"\n", code, centre.X, centre.Y, dotRadius), append(all, centre)
		}
	}
	box := bounds(all).Inset(-2 * dotRadius)
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%d %d %d %d">
<!-- Made with Natural Earth, by views/ui/worldmap/data/refresh. -->
<g id="world">
%s</g>
<defs>
%s</defs>
</svg>
`, box.Min.X, box.Min.Y, box.Dx(), box.Dy(), outlines, dots)
}

// trace writes a ring as steps, which are shorter than positions.
func trace(points []image.Point) string {
	points = slices.Compact(slices.Clone(points))
	if len(points) < 3 {
		return ""
	}
	var steps []string
	for i, point := range points[1:] {
		step := point.Sub(points[i])
		steps = append(steps, fmt.Sprint(step.X, step.Y))
	}
	return strings.ReplaceAll(fmt.Sprintf("M%d %dl%sz", points[0].X, points[0].Y, strings.Join(steps, " ")), " -", "-")
}

func bounds(points []image.Point) (box image.Rectangle) {
	for _, point := range points {
		box = box.Union(image.Rectangle{Min: point, Max: point.Add(image.Pt(1, 1))})
	}
	return box
}
