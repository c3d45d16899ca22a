package links

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

// noise is a logo that looks like modules, which is the hardest kind on a decoder.
func noise(width, height int) string {
	picture, random := image.NewGray(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 2))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(random.IntN(2) * 255)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes everything.
	return file.String()
}

var (
	qrLogos = map[string]string{
		"none": "", "dark": support.PNG(300, 300, color.Black), "clear": support.PNG(64, 64, color.Transparent),
		"wide": support.PNG(900, 60, color.Black), "tall": support.PNG(60, 400, color.Black), "noise": noise(9, 9),
	}
	qrColours = []harness.Fields{
		{"color": nil, "background": nil}, {"color": "#1a2b6c", "background": "#fff8e0"}, {"color": "c2185b", "background": "ffffff"},
	}
	// From the shortest code to one with several alignment patterns, one of them under the logo.
	qrAliases = []string{"a", "spring-sale", strings.Repeat("long/", 10) + "name"}
	// A thumbnail, and a print.
	qrSizes = []int{128, 2048}
)

// eachQRStyle saves every style in turn, and tries each link's code in it.
func eachQRStyle(t *testing.T, pat *harness.User, try func(link harness.Link, size int, style string)) {
	t.Helper()
	var links []harness.Link
	for _, alias := range qrAliases {
		links = append(links, pat.Alias(alias, support.SomePage))
	}
	for name, logo := range qrLogos {
		if logo == "" {
			pat.Do(http.MethodDelete, "/v1/qr-style/logo", nil).Expect(http.StatusNoContent)
		} else {
			support.PutImage(pat, "/v1/qr-style/logo", logo).Expect(http.StatusOK)
		}
		for i, colours := range qrColours {
			pat.Do(http.MethodPatch, "/v1/qr-style", colours).Expect(http.StatusOK)
			for j, link := range links {
				for _, size := range qrSizes {
					if size == qrSizes[0] || i == j { // Prints are slow to read, so each link has one for each logo.
						try(link, size, fmt.Sprint(name, colours, link.Code, size))
					}
				}
			}
		}
	}
}

func TestEveryQRStyleScansAsAThumbnailAndInPrint(t *testing.T) {
	t.Parallel()
	_, pat := support.StartPremium(t, "--no-rate-limits")
	eachQRStyle(t, pat, func(link harness.Link, size int, style string) {
		text, _ := scan(t, pat.Get(fmt.Sprint(harness.LinkPath(link.Code), "/qr.png?size=", size)).Expect(http.StatusOK).Body)
		require.Equal(t, link.ShortURL+"?qr=1", text, style)
	})
}

func TestBrowserDrawsEveryQRStylesSVGSoThatItScans(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t, "--no-rate-limits")
	browser := support.SignInBrowser(t, app, pat)
	eachQRStyle(t, pat, func(link harness.Link, size int, style string) {
		address := fmt.Sprint(support.LinkPage(link), "/qr?download=svg&size=", size, "&style=", url.QueryEscape(style))
		file, err := base64.StdEncoding.DecodeString(browser.Evaluate(fmt.Sprintf(paintAsPNG, strconv.Quote(address))))
		require.NoError(t, err)
		text, _ := scan(t, string(file))
		require.Equal(t, link.ShortURL+"?qr=1", text, style)
	})
}

func TestAWorkspacesQRStyleIsItsDefaultAndNobodyElses(t *testing.T) {
	t.Parallel()
	app, pat, session := support.OpenDashboard(t)
	red, navy := color.NRGBA{R: 255, A: 255}, color.NRGBA{R: 0x1a, G: 0x2b, B: 0x6c, A: 255}
	link := pat.Alias("menu", support.SomePage)
	middleAndInk := func(user *harness.User, path string) []color.Color {
		_, picture := scan(t, user.Get(path).Expect(http.StatusOK).Body)
		corner := 0
		for picture.At(corner, corner) == picture.At(0, 0) {
			corner++
		}
		return []color.Color{color.NRGBAModel.Convert(picture.At(256, 256)), color.NRGBAModel.Convert(picture.At(corner, corner))}
	}
	action, form := support.FormOn(t, session.Open("/app/qr-style").HTML(), "#qr-style", url.Values{"color": {"#eeeeee"}})
	form.Del("logo")
	refused := session.UploadAs("logo", action, form, "logo.png", support.PNG(50, 50, red)).Expect(http.StatusUnprocessableEntity).HTML()
	require.Contains(t, refused.Find("#default-color-note").Text(), "darker")
	require.Contains(t, refused.Find("#logo-note").Text(), "Choose it again")
	form.Set("color", "#1a2b6c")
	require.Contains(t, session.UploadAs("logo", action, form, "logo.png", "text").HTML().Find("#logo-note").Text(), "not a PNG")
	session.UploadAs("logo", action, form, "logo.png", support.PNG(50, 50, red)).Expect(http.StatusSeeOther)

	require.Equal(t, []color.Color{red, navy}, middleAndInk(pat, "/v1/urls/menu/qr.png"))
	plain := middleAndInk(pat, "/v1/urls/menu/qr.png?logo=false&color=000000")
	require.NotContains(t, plain, red)
	require.NotContains(t, plain, navy)
	require.Contains(t, session.Get(support.LinkPage(link)+"/qr?download=svg").Body, "data:image/png")

	sam := app.User("sam@example.com")
	sam.Alias("sams", support.SomePage)
	require.NotContains(t, middleAndInk(sam, "/v1/urls/sams/qr.png"), navy)
	app.SignIn(sam).Get("/app/qr-style/logo.png").Expect(http.StatusNotFound)
}

func TestAZIPHasTheQRCodeOfEachSelectedLink(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	support.PutImage(pat, "/v1/qr-style/logo", qrLogos["dark"]).Expect(http.StatusOK)
	chosen := []harness.Link{
		pat.Alias("docs/é", support.SomePage), pat.Alias("Docs-É", support.SomePage), pat.Shorten(support.SomePage + "?utm_source=shop/window"),
	}
	pat.Alias("left-out", support.NumberedPage(1))
	form := url.Values{"id": support.LinkIDs(chosen...)}
	for _, answer := range []*harness.Response{app.SignIn(pat).Submit("/app/links/qr.zip", form), pat.Get("/v1/qr.zip?q=page")} {
		archive, err := zip.NewReader(strings.NewReader(answer.Expect(http.StatusOK).Body), int64(len(answer.Body)))
		require.NoError(t, err)
		var scanned []string
		names := map[string]bool{}
		for _, file := range archive.File {
			require.NotContains(t, file.Name, "/")
			content, err := fs.ReadFile(archive, file.Name)
			require.NoError(t, err)
			if names[strings.ToLower(file.Name)] = true; strings.HasSuffix(file.Name, ".png") {
				text, _ := scan(t, string(content))
				scanned = append(scanned, strings.TrimSuffix(text, "?qr=1"))
			}
		}
		require.Len(t, names, 7)
		index, err := fs.ReadFile(archive, "links.csv")
		require.NoError(t, err)
		require.Contains(t, string(index), chosen[2].Code+"-shop-window-qr.png,"+chosen[2].ShortURL)
		require.ElementsMatch(t, []string{chosen[0].ShortURL, chosen[1].ShortURL, chosen[2].ShortURL}, scanned)
	}
	app.SignIn(app.User("sam@example.com")).Submit("/app/links/qr.zip", form).Expect(http.StatusNotFound)
	pat.Alias(strings.Repeat("지", 60), support.SomePage)
	require.Contains(t, pat.Get("/v1/qr.zip?size=128").ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "지: This link is too long")
}
