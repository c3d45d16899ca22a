// Package qr draws a short link as a QR code.
package qr

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	goqr "github.com/piglig/go-qr"

	"terse/internal/fault"
)

const (
	// quietZone is the margin that the standard asks for, in modules.
	quietZone = 4
	// minModule is the fewest pixels in which a module survives being scanned.
	minModule = 2
)

// Format is a kind of image, and its file name's extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
)

// ContentType is the format's media type.
func (f Format) ContentType() string {
	if f == SVG {
		return "image/svg+xml"
	}
	return "image/png"
}

// Draw returns an image of exactly the style's size.
func Draw(content string, format Format, style Style) ([]byte, error) {
	ink, paper, err := style.parse()
	if err != nil {
		return nil, err
	}
	code, err := goqr.EncodeBinary([]byte(content), goqr.Medium)
	if err != nil {
		return nil, err
	}
	if least := (code.Size() + 2*quietZone) * minModule; style.Size < least {
		return nil, fault.New(fault.Invalid, "This link is too long to be scanned at that size. Choose %d pixels or more.", least).On(FieldSize)
	}
	if format == SVG {
		return drawSVG(code, style.Size, ink, paper)
	}
	return drawPNG(code, style.Size, ink, paper)
}

func drawSVG(code *goqr.QrCode, size int, ink, paper color.Color) ([]byte, error) {
	svg, err := code.ToSVGBytes(goqr.NewQrCodeImgConfig(1, quietZone, goqr.WithOptimalSVG(), goqr.WithDark(ink), goqr.WithLight(paper)))
	// The library gives only a viewBox.
	return bytes.Replace(svg, []byte("<svg "),
		fmt.Appendf(nil, `<svg width="%d" height="%d" shape-rendering="crispEdges" `, size, size), 1), err
}

// drawPNG gives each module the same whole number of pixels, and the rest to the margin. The library's
// own PNG cannot be given a size, and takes four bytes for each pixel.
func drawPNG(code *goqr.QrCode, size int, ink, paper color.Color) ([]byte, error) {
	scale := size / (code.Size() + 2*quietZone)
	side := code.Size() * scale
	margin := (size - side) / 2
	picture := image.NewPaletted(image.Rect(0, 0, size, size), color.Palette{paper, ink})
	for y := range side {
		for x := range side {
			if code.Module(x/scale, y/scale) {
				picture.SetColorIndex(margin+x, margin+y, 1)
			}
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}
