// Package picture makes an uploaded image safe to serve: only its pixels are kept.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"sync"

	"github.com/disintegration/imaging"
	"github.com/dustin/go-humanize"
	_ "golang.org/x/image/webp" // For image.Decode.

	"terse/internal/fault"
)

// Limits bound an upload.
type Limits struct{ Bytes, Pixels, Side int }

// The limits for a logo, and for a photograph as a phone takes it.
var (
	Logo  = Limits{Bytes: 1 << 20, Pixels: 4 << 20, Side: 4096}
	Photo = Limits{Bytes: 5 << 20, Pixels: 13_000_000, Side: 8192}
)

// TooLarge refuses a file past the limit.
func (l Limits) TooLarge() *fault.Error {
	return fault.New(fault.TooLarge, "An image may have %s at most. Save a smaller one.", humanize.IBytes(uint64(l.Bytes)))
}

// decoding lets one image at a time take the memory that its pixels need.
var decoding sync.Mutex

// RedrawLogo returns the image as a new PNG, made smaller if it does not fit the box.
func RedrawLogo(upload io.Reader, box image.Point) ([]byte, error) {
	fitted, err := fit(upload, Logo, box)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, fitted)
	return encoded.Bytes(), err
}

// RedrawPhoto is RedrawLogo for a JPEG, which is white where the image was clear.
func RedrawPhoto(upload io.Reader, box image.Point) ([]byte, error) {
	fitted, err := fit(upload, Photo, box)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	paper := imaging.New(fitted.Rect.Dx(), fitted.Rect.Dy(), color.White)
	err = jpeg.Encode(&encoded, imaging.Overlay(paper, fitted, image.Point{}, 1), &jpeg.Options{Quality: 85})
	return encoded.Bytes(), err
}

// fit reads the size from the header first, since a small file can unpack to gigabytes.
func fit(upload io.Reader, limits Limits, box image.Point) (*image.NRGBA, error) {
	content, err := io.ReadAll(io.LimitReader(upload, int64(limits.Bytes)+1))
	if err != nil {
		return nil, err
	}
	if len(content) > limits.Bytes {
		return nil, limits.TooLarge()
	}
	header, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil || !slices.Contains([]string{"png", "jpeg", "gif", "webp"}, format) {
		return nil, fault.New(fault.Invalid, "That is not a PNG, JPEG, GIF or WebP image. If it is an SVG, export it as a PNG.")
	}
	if max(header.Width, header.Height) > limits.Side || header.Width*header.Height > limits.Pixels {
		return nil, fault.New(fault.Invalid, "An image may have %s pixels on a side and %s in all, and this one is %d × %d.",
			humanize.Comma(int64(limits.Side)), humanize.Comma(int64(limits.Pixels)), header.Width, header.Height)
	}
	decoding.Lock()
	defer decoding.Unlock()
	decoded, err := imaging.Decode(bytes.NewReader(content), imaging.AutoOrientation(true))
	if err != nil || decoded.Bounds().Empty() {
		return nil, fault.New(fault.Invalid, "That image is damaged or cut short. Save it again.")
	}
	size := decoded.Bounds().Size()
	scale := min(1, float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y))
	return imaging.Resize(decoded, max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)), imaging.CatmullRom), nil
}
