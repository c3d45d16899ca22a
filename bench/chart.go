package main

import (
	"cmp"
	"fmt"
	"html"
	"os"
	"slices"
	"strings"
)

// The chart has a background of its own, so that it reads on a light page and on a dark one.
const chartFrame = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 %[1]d"
font-family="system-ui, sans-serif" font-size="14" fill="#1c1f26">
<title>Redirects a second, as a share of nginx's</title>
<rect width="720" height="%[1]d" rx="8" fill="#fff"/>
<text x="20" y="30" font-size="16" font-weight="600">Redirects a second, as a share of nginx's</text>
<text x="20" y="50" fill="#596070">Bars are medians of %[2]d rounds, and lines their ranges. Terse, in blue, counts every click.</text>
%[3]s</svg>
`

const chartBar = `<g transform="translate(250 %[1]d)">
<text x="-10" y="17" text-anchor="end">%[2]s</text>
<rect width="%.0[3]f" height="24" rx="3" fill="%[4]s"/>
<path d="M%.0[5]f 7v10m0-5H%.0[6]fm0-5v10" stroke="#1c1f26"/>
<text x="%.0[6]f" dx="8" y="17" font-weight="600">%.2[7]f</text>
</g>
`

// writeChart draws each contender's rate against nginx's, the fastest first.
func writeChart(path string, nginx *contender, contenders []*contender) error {
	const top, rowHeight, nginxWidth = 70, 34, 400
	ratios := func(c *contender) figures { return c.rates.over(nginx.rates) }
	fastestFirst := func(a, b *contender) int { return cmp.Compare(median(ratios(b)), median(ratios(a))) }
	var bars strings.Builder
	for row, c := range slices.SortedFunc(slices.Values(contenders), fastestFirst) {
		colour, share := "#c3c8d4", ratios(c)
		if c.counted > 0 {
			colour = "#7aa2f7"
		}
		fmt.Fprintf(&bars, chartBar, top+row*rowHeight, html.EscapeString(c.name), nginxWidth*median(share), colour,
			nginxWidth*slices.Min(share), nginxWidth*slices.Max(share), median(share))
	}
	return os.WriteFile(path, fmt.Appendf(nil, chartFrame, top+len(contenders)*rowHeight+8, rounds, &bars), 0o600)
}
