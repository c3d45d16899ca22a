// Package qr draws a short link as a QR code.
package qr

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"github.com/disintegration/imaging"
	goqr "github.com/piglig/go-qr"

	"terse/internal/colour"
	"terse/internal/fault"
)

const (
	// quietZone is the margin that the standard asks for, in modules.
	quietZone = 4
	// minModule is the fewest pixels in which a module survives being scanned.
	minModule = 2
	// logoShare is how much of a code's width a square logo takes. One of another shape takes the same area, up to maxStretch to one.
	logoShare, maxStretch = 0.28, 3.0
	cornerModules         = 9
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
	p, err := NewPainter(style)
	if err != nil {
		return nil, err
	}
	return p.Draw(content, format)
}

// Painter draws any number of codes in one style.
type Painter struct {
	style      Style
	ink, paper color.RGBA
	// logo is nil if the style has none. scaled holds it in each size that a PNG has needed.
	logo   image.Image
	scaled map[image.Point]image.Image
}

// NewPainter refuses a style whose codes would not scan.
func NewPainter(style Style) (p *Painter, err error) {
	p = &Painter{style: style, scaled: map[image.Point]image.Image{}}
	if p.ink, p.paper, err = style.parse(); err == nil && len(style.Logo) > 0 {
		p.logo, err = png.Decode(bytes.NewReader(style.Logo))
	}
	return p, err
}

// Check refuses a content that Draw would.
func (p *Painter) Check(content string) error {
	_, err := p.encode(content)
	return err
}

func (p *Painter) encode(content string) (*goqr.QrCode, error) {
	correction := goqr.Medium
	if p.logo != nil {
		correction = goqr.High
	}
	code, err := goqr.EncodeBinary([]byte(content), correction)
	if err != nil {
		return nil, fault.New(fault.Invalid, "This link is too long for a QR code. Give it a shorter alias.")
	}
	if least := (code.Size() + 2*quietZone) * minModule; p.style.Size < least {
		return nil, fault.New(fault.Invalid, "This link is too long to be scanned at that size. Choose %d pixels or more.", least).On(FieldSize)
	}
	return code, nil
}

// Draw returns an image of exactly the style's size.
func (p *Painter) Draw(content string, format Format) ([]byte, error) {
	code, err := p.encode(content)
	if err != nil {
		return nil, err
	}
	if format == SVG {
		return p.drawSVG(code)
	}
	return p.drawPNG(code)
}

// clearing is the modules that make way for the logo, in its shape. They are a ninth of the code at most,
// where the highest correction restores three tenths.
func (p *Painter) clearing(code *goqr.QrCode) image.Rectangle {
	logo, side := p.logo.Bounds().Size(), float64(code.Size())
	stretch := math.Sqrt(min(max(float64(logo.X)/float64(logo.Y), 1/maxStretch), maxStretch))
	// The squares in the corners, and the format beside them, stay clear. An odd count has its middle where the code has.
	modules := func(share float64) int { return min(int(side*share)|1, code.Size()-2*cornerModules) }
	size := image.Pt(modules(logoShare*stretch), modules(logoShare/stretch))
	corner := image.Pt(code.Size()-size.X, code.Size()-size.Y).Div(2)
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

func (p *Painter) drawSVG(code *goqr.QrCode) ([]byte, error) {
	svg, err := code.ToSVGBytes(goqr.NewQrCodeImgConfig(1, quietZone, goqr.WithOptimalSVG(), goqr.WithDark(p.ink), goqr.WithLight(p.paper)))
	// The library gives only a viewBox.
	svg = bytes.Replace(svg, []byte("<svg "),
		fmt.Appendf(nil, `<svg width="%d" height="%[1]d" shape-rendering="crispEdges" `, p.style.Size), 1)
	if p.logo == nil {
		return svg, err
	}
	source := p.style.LogoURL
	if source == "" {
		source = "data:image/png;base64," + base64.StdEncoding.EncodeToString(p.style.Logo)
	}
	box := p.clearing(code).Add(image.Pt(quietZone, quietZone))
	// Print shops' programs know only xlink:href.
	logo := fmt.Appendf(nil, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+
		`<image x="%[1]d.5" y="%[2]d.5" width="%[6]d" height="%[7]d" xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="%[8]s"/></svg>`,
		box.Min.X, box.Min.Y, box.Dx(), box.Dy(), colour.Hex(p.paper), box.Dx()-1, box.Dy()-1, html.EscapeString(source))
	return bytes.Replace(svg, []byte("</svg>"), logo, 1), err
}

// drawPNG gives each module the same whole number of pixels, and the rest to the margin. The library's
// own PNG cannot be given a size, and takes four bytes for each pixel.
func (p *Painter) drawPNG(code *goqr.QrCode) ([]byte, error) {
	size := p.style.Size
	scale := size / (code.Size() + 2*quietZone)
	side := code.Size() * scale
	margin := (size - side) / 2
	modules := image.NewPaletted(image.Rect(0, 0, size, size), color.Palette{p.paper, p.ink})
	for y := range side {
		for x := range side {
			if code.Module(x/scale, y/scale) {
				modules.SetColorIndex(margin+x, margin+y, 1)
			}
		}
	}
	var picture image.Image = modules
	if p.logo != nil {
		box := p.clearing(code)
		picture = p.withLogo(modules, image.Rectangle{Min: box.Min.Mul(scale), Max: box.Max.Mul(scale)}.Add(image.Pt(margin, margin)), scale)
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}

// withLogo clears a box, and fits the logo into it with half a module to spare.
func (p *Painter) withLogo(modules image.Image, box image.Rectangle, module int) image.Image {
	picture := imaging.Clone(modules)
	draw.Draw(picture, box, image.NewUniform(p.paper), image.Point{}, draw.Src)
	room, size := box.Inset(module/2).Size(), p.logo.Bounds().Size()
	if p.scaled[room] == nil {
		scale := min(float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
		p.scaled[room] = imaging.Resize(p.logo, max(1, int(float64(size.X)*scale)), max(1, int(float64(size.Y)*scale)), imaging.CatmullRom)
	}
	logo := p.scaled[room]
	draw.Draw(picture, logo.Bounds().Add(box.Min.Add(box.Size().Sub(logo.Bounds().Size()).Div(2))), logo, image.Point{}, draw.Over)
	return picture
}
