// Package picture makes an uploaded image safe to serve: only its pixels are kept.
package picture

import (
	"bytes"
	"image"
	_ "image/gif"  // For image.Decode.
	_ "image/jpeg" // For image.Decode.
	"image/png"
	"io"

	"github.com/dustin/go-humanize"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // For image.Decode.

	"terse/internal/fault"
)

// The limits of an upload.
const (
	MaxBytes  = 1 << 20
	MaxPixels = 4 << 20
	MaxSide   = 4096
)

// ErrTooLarge refuses a file past MaxBytes.
var ErrTooLarge = fault.New(fault.TooLarge, "An image may have %s at most. Save a smaller one.", humanize.IBytes(MaxBytes))

// Redraw returns the image as a new PNG, made smaller if it does not fit the box.
func Redraw(upload io.Reader, box image.Point) ([]byte, error) {
	original, err := decode(upload)
	if err != nil {
		return nil, err
	}
	size := original.Bounds().Size()
	scale := min(1, float64(box.X)/float64(size.X), float64(box.Y)/float64(size.Y))
	fitted := image.NewRGBA(image.Rect(0, 0, max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5))))
	draw.CatmullRom.Scale(fitted, fitted.Bounds(), original, original.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	err = png.Encode(&encoded, fitted)
	return encoded.Bytes(), err
}

// decode reads the size from the header first, since a small file can unpack to gigabytes.
func decode(upload io.Reader) (image.Image, error) {
	content, err := io.ReadAll(io.LimitReader(upload, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > MaxBytes {
		return nil, ErrTooLarge
	}
	header, _, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return nil, fault.New(fault.Invalid, "That is not a PNG, JPEG, GIF or WebP image. If it is an SVG, export it as a PNG.")
	}
	if max(header.Width, header.Height) > MaxSide || header.Width*header.Height > MaxPixels {
		return nil, fault.New(fault.Invalid, "An image may have %s pixels on a side and %s in all, and this one is %d × %d.",
			humanize.Comma(MaxSide), humanize.Comma(MaxPixels), header.Width, header.Height)
	}
	decoded, _, err := image.Decode(bytes.NewReader(content))
	if err != nil || decoded.Bounds().Empty() {
		return nil, fault.New(fault.Invalid, "That image is damaged or cut short. Save it again.")
	}
	return decoded, nil
}
