package links

import (
	"image"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

// scan decodes a PNG with another library than the one that made it.
func scan(t *testing.T, file string) (text string, picture image.Image) {
	t.Helper()
	picture, err := png.Decode(strings.NewReader(file))
	require.NoError(t, err)
	bitmap, err := gozxing.NewBinaryBitmapFromImage(picture)
	require.NoError(t, err)
	// The hint spares it the search for corners that a photograph needs, which can fail on a flawless code.
	result, err := qrcode.NewQRCodeReader().Decode(bitmap, map[gozxing.DecodeHintType]any{gozxing.DecodeHintType_PURE_BARCODE: true})
	if err != nil { // But it needs modules of one size, which an SVG that is drawn small does not have.
		result, err = qrcode.NewQRCodeReader().Decode(bitmap, map[gozxing.DecodeHintType]any{gozxing.DecodeHintType_TRY_HARDER: true})
	}
	require.NoError(t, err)
	return result.GetText(), picture
}

func TestAQRCodeScansToItsLinkInTheSizeAndColoursAskedFor(t *testing.T) {
	t.Parallel()
	dns := fakes.StartDNS(t)
	app, pat := support.StartPremium(t, dns.Flag())
	link := pat.Alias("지도", support.SomePage)
	answer := pat.Get(harness.LinkPath(link.Code) + "/qr.png?size=333&color=%231a2b6c&background=FFF8E0").Expect(http.StatusOK)
	require.Equal(t, "image/png", answer.Header.Get("Content-Type"))
	text, picture := scan(t, answer.Body)
	require.Equal(t, link.ShortURL+"?qr=1", text)
	require.Equal(t, image.Rect(0, 0, 333, 333), picture.Bounds())
	require.Equal(t, color.Palette{color.RGBA{0xff, 0xf8, 0xe0, 0xff}, color.RGBA{0x1a, 0x2b, 0x6c, 0xff}}, picture.ColorModel())
	app.Get(text).ExpectRedirect(support.SomePage)
	pat.AwaitClicks(link.Code, 1)
	require.Contains(t, pat.Get(harness.LinkPath(link.Code)+"/stats").Body, `{"name":"QR code","clicks":1}`)

	drawing := pat.Get(harness.LinkPath(link.Code) + "/qr.svg?color=1a2b6c").Expect(http.StatusOK)
	require.Equal(t, "image/svg+xml", drawing.Header.Get("Content-Type"))
	require.Equal(t, "#1A2B6C", drawing.HTML().Find(`svg[width="512"][height="512"] path`).AttrOr("fill", ""))

	support.HoldDomain(t, pat, dns, support.CustomHost)
	support.AliasOn(pat, support.CustomHost, "guide", support.SomePage)
	text, _ = scan(t, pat.Get("/v1/urls/guide/qr.png?domain="+support.CustomHost).Expect(http.StatusOK).Body)
	require.Regexp(t, "^http://"+support.CustomHost+`(:\d+)?/guide\?qr=1$`, text)
}

func TestAQRCodeThatWouldNotScanIsRefused(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t)
	path := harness.LinkPath(pat.Alias(strings.Repeat("지", 64), support.SomePage).Code) + "/qr.png?"
	for query, says := range map[string]string{
		"size=127": "128 to 2048", "size=2049": "128 to 2048", "size=big": "size", "size=128": "pixels or more",
		"color=red": `"red"`, "background=%22%3E%3Cs%3E": "hexadecimal", "color=dddddd": "darker", "color=ffffff&background=000000": "darker",
	} {
		require.Contains(t, pat.Get(path+query).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), says, query)
	}
	text, _ := scan(t, pat.Get(path+"size=256").Expect(http.StatusOK).Body)
	require.Equal(t, pat.List("").Items[0].ShortURL+"?qr=1", text)
}

func TestTheQRPageWorksWithoutScript(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	link := pat.Alias("menu", support.SomePage)
	path := support.LinkPage(link) + "/qr"
	action, form := support.FormOn(t, session.Open(path).Expect(http.StatusOK).HTML(), "#qr", map[string][]string{"color": {"#003366"}})
	require.Equal(t, "#003366", session.Open(action+"?"+form.Encode()).
		Expect(http.StatusOK).HTML().Find(".qr-preview path").AttrOr("fill", ""))

	file := session.Get(action + "?download=png&size=1024&" + form.Encode()).Expect(http.StatusOK)
	require.Equal(t, "attachment; filename=menu-qr.png", file.Header.Get("Content-Disposition"))
	text, picture := scan(t, file.Body)
	require.Equal(t, link.ShortURL+"?qr=1", text)
	require.Equal(t, 1024, picture.Bounds().Dx())
	require.Equal(t, pat.Get("/v1/urls/menu/qr.svg").Body, session.Get(action+"?download=svg").Expect(http.StatusOK).Body)

	refused := session.Open(action + "?download=png&color=%23eeeeee").Expect(http.StatusUnprocessableEntity).HTML()
	require.Contains(t, refused.Find("#qr-note").Text(), "darker")
	require.Equal(t, "#eeeeee", refused.Find(`#color[aria-invalid]`).AttrOr("value", ""))
	app.SignIn(app.User("outsider@example.com")).Get(action + "?download=png").Expect(http.StatusNotFound)
}
