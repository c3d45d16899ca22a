// Package theme turns any accent into colours that meet WCAG AA, in the light theme and the dark.
package theme

import (
	"image/color"
	"slices"

	"terse/internal/colour"
)

var white, black = colour.Of(0xffffff), colour.Of(0x000000)

// Scheme is the stylesheet's own colours, beside which an accent stands.
type Scheme struct {
	Surface, Ground, Sunken, Muted color.RGBA
	// strongest has the most contrast with the grounds.
	strongest color.RGBA
	// softTint and barTint are how much of the accent a tinted ground has at most.
	softTint, barTint float64
}

// The two themes of static/assets/app.css.
var (
	Light = Scheme{colour.Of(0xffffff), colour.Of(0xf6f7f9), colour.Of(0xf1f3f6), colour.Of(0x5d6575), black, 0.09, 0.13}
	Dark  = Scheme{colour.Of(0x15181e), colour.Of(0x0d0f13), colour.Of(0x1e222a), colour.Of(0x9ba3b2), white, 0.18, 0.26}
)

// Palette is an accent in each of its uses.
type Palette struct {
	// Fill and Hover are for buttons, and OnFill is the text on them.
	Fill, Hover, OnFill color.RGBA
	// Line is for charts and borders, and Text for links.
	Line, Text color.RGBA
	// Soft and Bar are grounds for text.
	Soft, Bar color.RGBA
}

// Palette keeps the accent wherever it has enough contrast, and elsewhere takes the nearest shade that has.
func (s Scheme) Palette(accent color.RGBA) (p Palette) {
	grounds := []color.RGBA{s.Surface, s.Ground, s.Sunken}
	p.Line = shade(accent, s.strongest, colour.GraphicContrast, grounds...)
	// A button's border sets it off, so a bright accent stays bright. A dark one on a dark ground would look disabled.
	if p.Fill = accent; colour.Brighter(p.Line, accent) > 1 {
		p.Fill = p.Line
	}
	// Every colour has enough contrast with one of the two, and the hover moves away from that one.
	if p.OnFill, p.Hover = white, colour.Mix(p.Fill, black, 0.15); colour.Contrast(p.Fill, white) < colour.TextContrast {
		p.OnFill, p.Hover = black, colour.Mix(p.Fill, white, 0.15)
	}
	p.Soft = shade(colour.Mix(s.Surface, p.Fill, s.softTint), s.Surface, colour.TextContrast, s.Muted)
	p.Bar = shade(colour.Mix(s.Surface, p.Fill, s.barTint), s.Surface, colour.TextContrast, s.Muted)
	p.Text = shade(accent, s.strongest, colour.TextContrast, append(grounds, p.Soft, p.Bar)...)
	return p
}

// shade moves a colour toward another until it has the contrast with all of the others.
func shade(from, toward color.RGBA, contrast float64, others ...color.RGBA) color.RGBA {
	const steps = 100
	for step := range steps {
		tried := colour.Mix(from, toward, float64(step)/steps)
		if !slices.ContainsFunc(others, func(other color.RGBA) bool { return colour.Contrast(tried, other) < contrast }) {
			return tried
		}
	}
	return toward
}
