package site

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"terse/tests/fakes"
	"terse/tests/harness"
	"terse/tests/support"
)

func filled(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	return picture
}

func pngOf(t *testing.T, width, height int) string {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, filled(width, height)))
	return file.String()
}

// claiming is a small PNG whose header gives another size.
func claiming(t *testing.T, width, height uint32) string {
	t.Helper()
	file := []byte(pngOf(t, 1, 1))
	binary.BigEndian.PutUint32(file[16:], width)
	binary.BigEndian.PutUint32(file[20:], height)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return string(file)
}

func uploadLogo(t *testing.T, console *harness.Session, content string) *harness.Response {
	t.Helper()
	var body strings.Builder
	parts := multipart.NewWriter(&body)
	action, fields := support.WholeFormOn(t, console.Open(sitePage).HTML(), "#site", nil)
	fields.Del("logo")
	for name := range fields {
		require.NoError(t, parts.WriteField(name, fields.Get(name)))
	}
	file, err := parts.CreateFormFile("logo", "logo.png")
	require.NoError(t, err)
	_, err = file.Write([]byte(content))
	require.NoError(t, err)
	require.NoError(t, parts.Close())
	return console.WithHeader("Content-Type", parts.FormDataContentType()).Do(http.MethodPost, action, body.String())
}

func logoOf(client *harness.Client) *harness.Response {
	return client.Get(client.Visit("nothing").HTML().Find(".brand img").AttrOr("src", "")).Expect(http.StatusOK)
}

func TestOnlyALogosPixelsAreServed(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	console := app.SignIn(root)
	var asJPEG, asGIF bytes.Buffer
	require.NoError(t, jpeg.Encode(&asJPEG, filled(2048, 2048), nil))
	require.NoError(t, gif.Encode(&asGIF, filled(4000, 2), nil))
	const payload = "<html><script>alert(1)</script>"
	const webp = "RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"
	for upload, size := range map[string]image.Point{
		pngOf(t, 64, 64) + payload: {64, 64}, asJPEG.String() + payload: {128, 128}, asGIF.String(): {480, 1}, webp: {1, 1},
	} {
		uploadLogo(t, console, upload).Expect(http.StatusSeeOther)
		served := logoOf(app.Client)
		require.Equal(t, "image/png", served.Header.Get("Content-Type"))
		require.Equal(t, "nosniff", served.Header.Get("X-Content-Type-Options"))
		require.NotContains(t, served.Body, "script")
		decoded, err := png.Decode(strings.NewReader(served.Body))
		require.NoError(t, err)
		require.Equal(t, size, decoded.Bounds().Size())
	}

	kept := logoOf(app.Client).Body
	for upload, says := range map[string]string{
		`<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>`: "export it as a PNG",
		payload:                     "not a PNG",
		"":                          "not a PNG",
		pngOf(t, 300, 300)[:100]:    "damaged or cut short",
		claiming(t, 60_000, 60_000): "60000 × 60000",
		claiming(t, 2049, 2048):     "2049 × 2048",
		claiming(t, 4097, 1):        "4097 × 1",
		pngOf(t, 1, 1) + strings.Repeat("x", 1<<20): "1.0 MiB at most",
	} {
		answer := uploadLogo(t, console, upload)
		require.Contains(t, []int{http.StatusUnprocessableEntity, http.StatusRequestEntityTooLarge}, answer.Status, says)
		require.Contains(t, answer.HTML().Find("#logo-note.danger").Text(), says)
	}
	require.Equal(t, kept, logoOf(app.Client).Body)

	support.SendForm(t, console, console.Open(sitePage).HTML(), "#site", url.Values{"remove_logo": {"true"}}).Expect(http.StatusSeeOther)
	require.Equal(t, "image/svg+xml", logoOf(app.Client).Header.Get("Content-Type"), "the built-in mark")
}

func TestEveryKindOfPageHasTheSitesNameAndLook(t *testing.T) {
	t.Parallel()
	app, pat, dns := support.StartWithDNS(t)
	root := app.Admin("root@example.com")
	console, visits := app.SignIn(root), app.Another("--role=redirect")
	support.HoldDomain(t, pat, dns, support.CustomHost)
	locked := support.Controlled(pat, harness.Fields{"password": "sesame"})
	shared := support.ShareURL(pat.Do(http.MethodPost, harness.LinkPath(locked.Code)+"/share", nil).Expect(http.StatusCreated))
	uploadLogo(t, console, pngOf(t, 64, 64)).Expect(http.StatusSeeOther)
	support.SetSite(root, harness.Fields{
		"name": support.Hostile, "accent": "#008060", "support_email": "help?cc=x@example.com", "terms": "Be kind.", "privacy": "We keep little.",
	})
	harness.Eventually(t, support.Hostile, func() string { return visits.Visit("nothing").HTML().Find(".brand span").Text() })

	for client, paths := range map[*harness.Client][]string{
		app.Client:    {"/", "/login", "/report", "/v1/docs", "/app/terms", "/app/privacy", "/auth/nobody", shared, "/" + locked.Code},
		visits.Client: {"/nothing", "/" + pat.Shorten(support.SomePage).Code + "+"},
		support.VisitorOf(app, support.CustomHost): {"/nothing", "/login"},
		app.SignIn(pat).Client:                     {"/app/links", "/app/settings", "/app/domains", "/app/webhooks", "/app/imports", "/admin"},
		console.Client:                             {"/admin/users"},
	} {
		for _, path := range paths {
			page := client.Get(path).HTML()
			require.Zero(t, page.Find("x-evil").Length(), path)
			require.True(t, strings.HasSuffix(page.Find("head title").Text(), " · "+support.Hostile), path)
			require.NotContains(t, page.Text(), "Terse", path)
			var footer []string
			for _, link := range page.Find("footer a").EachIter() {
				footer = append(footer, link.AttrOr("href", ""))
			}
			require.Len(t, footer, 3, path)
			require.Regexp(t, `^http://127.0.0.1:\d+/app/terms http://127.0.0.1:\d+/app/privacy mailto:help%3Fcc%3Dx@example.com$`,
				strings.Join(footer, " "), path)

			theme := client.Get(page.Find(`link[href$="theme.css"]`).AttrOr("href", "")).Expect(http.StatusOK)
			require.Contains(t, theme.Body, ":root { --accent: #008060;")
			require.Contains(t, theme.Header.Get("Cache-Control"), "immutable")
			require.Equal(t, "image/png", client.Get(page.Find("header img, .brand img").AttrOr("src", "")).Header.Get("Content-Type"), path)
		}
	}
	require.Equal(t, "no-store", app.Get("/static/site/another/theme.css").Expect(http.StatusOK).Header.Get("Cache-Control"))
}

func TestAVisitorsPageTakesTheSitesLookFromMemory(t *testing.T) {
	t.Parallel()
	app, root, _ := support.StartConsole(t)
	uploadLogo(t, app.SignIn(root), pngOf(t, 64, 64)).Expect(http.StatusSeeOther)
	support.SetSite(root, harness.Fields{"name": "Acme Links"})
	support.Execute(t, app, "DROP TABLE site")
	require.Equal(t, "Acme Links", app.Visit("nothing").Expect(http.StatusNotFound).HTML().Find(".brand span").Text())
	require.Equal(t, "image/png", logoOf(app.Client).Header.Get("Content-Type"))
}

func TestTermsAreMarkdownAndRunNothing(t *testing.T) {
	t.Parallel()
	site := support.StartProviderSite(t, fakes.Google)
	site.Get("/app/terms").Expect(http.StatusNotFound)
	require.Zero(t, site.Get("/login").HTML().Find("footer, #consent").Length())

	support.SetSite(site.Admin("root@example.com"), harness.Fields{"privacy": "We keep *little*.", "terms": "\ufeff# Our terms\r\n\r\n" +
		"<script>alert(1)</script>\n\nA <img src=x onerror=alert(1)> [trap](javascript:alert(1)), and [a link](https://example.com/).\n\n" +
		"| Tier | Price |\n| --- | --: |\n| Free | 0 |\n"})
	terms := site.Get("/app/terms").Expect(http.StatusOK).HTML().Find("main")
	require.Equal(t, "Our terms", terms.Find("h1").Text())
	require.Zero(t, terms.Find(`script, img, [style], [href^="javascript"]`).Length())
	require.Equal(t, 3, terms.Find(`a[href="https://example.com/"], td`).Length())
	require.Equal(t, []string{"Privacy policy", "little"}, support.Shown(site.Get("/app/privacy").HTML(), "main h1, main em"))
	site.Do(http.MethodHead, "/app/privacy", nil).Expect(http.StatusOK)
	for _, signUp := range []string{"/", "/login"} {
		require.Equal(t, []string{"terms", "privacy policy"}, support.Shown(site.Get(signUp).HTML(), "#consent a"), signUp)
	}
}

func TestEveryMailHasTheSitesNameAndLook(t *testing.T) {
	t.Parallel()
	server := harness.StartMailServer(t)
	app, root, pat := support.StartConsole(t, "--smtp-url="+server.URL, "--mail-from=Terse <links@example.com>")
	owner := app.Premium("owner@example.com")
	invite := func() harness.Mail {
		support.AskToInvite(owner, harness.Fields{"email": "kim@example.com", "role": "viewer"}).Expect(http.StatusCreated)
		return server.Take("kim@example.com")
	}
	require.Len(t, invite().Parts, 1, "plain text, until there is a look to show")

	uploadLogo(t, app.SignIn(root), pngOf(t, 64, 64)).Expect(http.StatusSeeOther)
	support.SetSite(root, harness.Fields{
		"name": "Café <Links>", "accent": "#008060", "support_email": "help@example.com", "email_sign_in": true,
	})
	owner.Do(http.MethodPatch, "/v1/workspace", harness.Fields{"name": support.Hostile}).Expect(http.StatusNoContent)
	support.AskForLink(app.NewSession(), "lee@example.com").Expect(http.StatusOK)
	support.PatchUser(root, pat, harness.Fields{"tier": "premium"}).Expect(http.StatusOK)
	app.Clock.Advance(2 * time.Minute)
	for _, mail := range []harness.Mail{invite(), server.Take("lee@example.com"), server.Take(pat.Email)} {
		require.Equal(t, "Café <Links>", mail.From)
		require.NotContains(t, mail.Subject+mail.Text(), "Terse")
		require.Regexp(t, `-- \r?\nCafé <Links>\r?\nhelp@example.com\s*$`, mail.Text())
		require.Equal(t, logoOf(app.Client).Body, mail.Parts["image/png"])
		page, err := goquery.NewDocumentFromReader(strings.NewReader(mail.Parts["text/html"]))
		require.NoError(t, err)
		require.Zero(t, page.Find("x-evil").Length())
		require.Equal(t, harness.LinkIn(mail.Text()), page.Find("a").AttrOr("href", ""))
		require.Equal(t, 1, page.Find(`div[style*="#008060"] img[src="cid:logo.png"]`).Length(), mail.Parts["text/html"])
		require.Contains(t, page.Text(), "help@example.com")
	}
}
