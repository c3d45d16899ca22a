// Package colour reads, mixes and compares sRGB colours.
package colour

import (
	"encoding/hex"
	"image/color"
	"math"
	"strings"

	"terse/internal/fault"
)

// The least contrast that WCAG's level AA allows.
const (
	TextContrast    = 4.5
	GraphicContrast = 3
)

// Parse reads six hexadecimal digits, with or without a #. Its fault blames the field.
func Parse(field, typed string) (color.RGBA, error) {
	rgb, err := hex.DecodeString(strings.TrimPrefix(typed, "#"))
	if err != nil || len(rgb) != 3 {
		return color.RGBA{}, fault.New(fault.Invalid, "A colour is six hexadecimal digits, such as 1a2b3c, and %.20q is not.", typed).On(field)
	}
	return color.RGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: math.MaxUint8}, nil
}

// Of reads a number such as 0x1a2b3c.
func Of(rgb uint32) color.RGBA {
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: math.MaxUint8}
}

// Hex writes a colour as CSS does.
func Hex(c color.RGBA) string { return "#" + hex.EncodeToString([]byte{c.R, c.G, c.B}) }

// Mix goes a share of the way, from 0 to 1, from one colour to another.
func Mix(from, to color.RGBA, share float64) color.RGBA {
	between := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.RGBA{R: between(from.R, to.R), G: between(from.G, to.G), B: between(from.B, to.B), A: math.MaxUint8}
}

// Brighter is how many times brighter one colour is than another, as WCAG measures it. It is below 1 for a darker one.
func Brighter(a, than color.RGBA) float64 { return (luminance(a) + 0.05) / (luminance(than) + 0.05) }

// Contrast is WCAG's ratio, from 1 to 21.
func Contrast(a, b color.RGBA) float64 { return max(Brighter(a, b), Brighter(b, a)) }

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
