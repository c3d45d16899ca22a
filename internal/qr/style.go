package qr

import (
	"encoding/hex"
	"image/color"
	"math"
	"strings"

	"terse/internal/fault"
)

// The API's names for the inputs, which faults blame and the form reuses.
const (
	FieldSize       = "size"
	FieldColor      = "color"
	FieldBackground = "background"
)

const (
	minSize, maxSize = 128, 2048
	// minContrast is WCAG's ratio for graphics.
	minContrast = 3
)

// Style is how a code looks.
type Style struct {
	// Size is the width and the height in pixels.
	Size int
	// Color and Background are six hexadecimal digits, with or without a #.
	Color, Background string
}

// Plain is the style that scans best.
var Plain = Style{Size: 512, Color: "#000000", Background: "#ffffff"}

// parse refuses a style that would make a code which looks right and does not scan.
func (s Style) parse() (ink, paper color.RGBA, err error) {
	if s.Size < minSize || s.Size > maxSize {
		return ink, paper, fault.New(fault.Invalid, "The size must be a number of pixels from %d to %d.", minSize, maxSize).On(FieldSize)
	}
	if ink, err = parseColor(FieldColor, s.Color); err != nil {
		return ink, paper, err
	}
	if paper, err = parseColor(FieldBackground, s.Background); err != nil {
		return ink, paper, err
	}
	if (luminance(paper)+0.05)/(luminance(ink)+0.05) < minContrast {
		err = fault.New(fault.Invalid, "Many scanners would miss this code. Choose a darker colour or a lighter background.").On(FieldColor)
	}
	return ink, paper, err
}

func parseColor(field, typed string) (color.RGBA, error) {
	rgb, err := hex.DecodeString(strings.TrimPrefix(typed, "#"))
	if err != nil || len(rgb) != 3 {
		return color.RGBA{}, fault.New(fault.Invalid, "A colour is six hexadecimal digits, such as 1a2b3c, and %.20q is not.", typed).On(field)
	}
	return color.RGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: math.MaxUint8}, nil
}

// luminance is WCAG's relative luminance.
func luminance(c color.RGBA) float64 {
	linear := func(channel uint8) float64 {
		share := float64(channel) / math.MaxUint8
		if share <= 0.04045 {
			return share / 12.92
		}
		return math.Pow((share+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}
