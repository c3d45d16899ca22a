package qr

import (
	"image/color"

	"terse/internal/colour"
	"terse/internal/fault"
)

// The API's names for the inputs, which faults blame and the form reuses.
const (
	FieldSize       = "size"
	FieldColor      = "color"
	FieldBackground = "background"
	FieldLogo       = "logo"
)

const minSize, maxSize = 128, 2048

// Style is how a code looks.
type Style struct {
	// Size is the width and the height in pixels.
	Size int
	// Color and Background are six hexadecimal digits, with or without a #.
	Color, Background string
	// Logo is a PNG for the middle of the code, or empty.
	Logo []byte
	// LogoURL, if set, is where an SVG finds the Logo. A page that allows no data: address needs it.
	LogoURL string
}

// Plain is the style that scans best.
var Plain = Style{Size: 512, Color: "#000000", Background: "#ffffff"}

// Check returns the style with its colours as CSS writes them, unless Draw would refuse it for any link.
func (s Style) Check() (Style, error) {
	ink, paper, err := s.parse()
	s.Color, s.Background = colour.Hex(ink), colour.Hex(paper)
	return s, err
}

// parse refuses a style that would make a code which looks right and does not scan.
func (s Style) parse() (ink, paper color.RGBA, err error) {
	if s.Size < minSize || s.Size > maxSize {
		return ink, paper, fault.New(fault.Invalid, "The size must be a number of pixels from %d to %d.", minSize, maxSize).On(FieldSize)
	}
	if ink, err = colour.Parse(FieldColor, s.Color); err != nil {
		return ink, paper, err
	}
	if paper, err = colour.Parse(FieldBackground, s.Background); err != nil {
		return ink, paper, err
	}
	if colour.Brighter(paper, ink) < colour.GraphicContrast {
		err = fault.New(fault.Invalid, "Many scanners would miss this code. Choose a darker colour or a lighter background.").On(FieldColor)
	}
	return ink, paper, err
}
