package theme_test

import (
	"image/color"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/site/theme"
	"terse/internal/colour"
	"terse/tests/repo"
)

// token reads a colour from the stylesheet, so that the schemes cannot drift from it. The dark theme's comes second.
func token(t *testing.T, name string, scheme int) color.RGBA {
	t.Helper()
	stylesheet, err := os.ReadFile(repo.Path("static/assets/app.css"))
	require.NoError(t, err)
	digits := regexp.MustCompile(`--`+name+`: #(\w+);`).FindAllStringSubmatch(string(stylesheet), 2)[scheme][1]
	if len(digits) == 3 {
		digits = regexp.MustCompile(`.`).ReplaceAllString(digits, "$0$0")
	}
	parsed, err := colour.Parse(name, digits)
	require.NoError(t, err)
	return parsed
}

func TestAnyAccentMeetsAAInBothThemes(t *testing.T) {
	require.InDelta(t, 4.54, colour.Contrast(colour.Of(0x767676), colour.Of(0xffffff)), 0.005, "WCAG's own example")
	for i, scheme := range []theme.Scheme{theme.Light, theme.Dark} {
		surface, ground, sunken := token(t, "surface", i), token(t, "ground", i), token(t, "sunken", i)
		text, muted := token(t, "text", i), token(t, "muted", i)
		for short := range uint32(0x1000) {
			accent := colour.Of((short>>8<<16 | short>>4&0xf<<8 | short&0xf) * 0x11)
			p := scheme.Palette(accent)
			holds := func(least float64, ink color.RGBA, grounds ...color.RGBA) {
				for _, behind := range grounds {
					if got := colour.Contrast(ink, behind); got < least {
						t.Fatalf("with %s, %s on %s has %.2f", colour.Hex(accent), colour.Hex(ink), colour.Hex(behind), got)
					}
				}
			}
			holds(4.5, p.Text, surface, ground, sunken, p.Soft, p.Bar)
			holds(4.5, p.OnFill, p.Fill, p.Hover)
			holds(4.5, muted, p.Soft, p.Bar)
			holds(4.5, text, p.Soft, p.Bar)
			holds(3, p.Line, surface, ground, sunken)
		}
	}
}

func TestAnAccentThatIsReadableIsKept(t *testing.T) {
	green := colour.Of(0x006644)
	p := theme.Light.Palette(green)
	require.Equal(t, []color.RGBA{green, green, green}, []color.RGBA{p.Fill, p.Line, p.Text})
	yellow := colour.Of(0xffdd00)
	require.Equal(t, yellow, theme.Light.Palette(yellow).Fill)
}
