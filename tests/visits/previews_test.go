package visits

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/tests/harness"
	"terse/tests/support"
)

func tagsOf(page *harness.Response) map[string]string {
	tags := map[string]string{}
	for _, tag := range page.Expect(http.StatusOK).HTML().Find("meta[property]").EachIter() {
		tags[tag.AttrOr("property", "")] = tag.AttrOr("content", "")
	}
	return tags
}

func TestOnlyUnfurlersGetASocialPreviewAndNeverTheDestination(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := support.Controlled(pat, harness.Fields{"preview": harness.Fields{"title": support.Hostile, "description": "Half price"}})
	image := support.GiveImage(pat, link, support.PNG(2400, 1260, color.Transparent))
	want := map[string]string{
		"og:type": "website", "og:url": link.ShortURL, "og:title": support.Hostile, "og:description": "Half price", "og:image": image,
	}
	for _, agent := range []string{
		support.Unfurler, "facebookexternalhit/1.1 (+http://www.facebook.com/externalhit_uatext.php)", "Twitterbot/1.0", "WhatsApp/2.23.20.0 A",
		"Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)", "TelegramBot (like TwitterBot)",
		"LinkedInBot/1.0 (compatible; Mozilla/5.0; Apache-HttpClient +http://www.linkedin.com)",
	} {
		require.Equal(t, want, tagsOf(app.WithHeader("User-Agent", agent).Visit(link.Code)), agent)
	}
	for _, agent := range []string{
		harness.BrowserAgent, support.IPhoneAgent + " [Pinterest/iOS]", "curl/8.5.0",
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", "Mozilla/5.0 (compatible; bingbot/2.0)",
	} {
		app.WithHeader("User-Agent", agent).Visit(link.Code).ExpectRedirect(support.SomePage)
	}
	pat.AwaitClicks(link.Code, 2)

	served := app.Another("--role=redirect").Get(support.PathOf(image)).Expect(http.StatusOK)
	picture, err := jpeg.Decode(strings.NewReader(served.Body))
	require.NoError(t, err)
	require.Equal(t, []any{1200, 630, color.Gray{Y: 255}},
		[]any{picture.Bounds().Dx(), picture.Bounds().Dy(), color.GrayModel.Convert(picture.At(9, 9))})

	unfurler := app.WithHeader("User-Agent", support.Unfurler)
	pat.Edit(link.Code, harness.Fields{"password": "sesame", "max_clicks": 1}).Expect(http.StatusOK)
	require.Equal(t, want, tagsOf(unfurler.Visit(link.Code)))
	require.NotContains(t, unfurler.Visit(link.Code).Body, "example.com")
	pat.Edit(link.Code, harness.Fields{"password": nil, "max_clicks": nil, "preview": harness.Fields{"description": nil}}).
		Expect(http.StatusOK)
	delete(want, "og:description")
	require.Equal(t, want, tagsOf(unfurler.Visit(link.Code)))
	require.NotContains(t, pat.Edit(link.Code, harness.Fields{"preview": nil}).Expect(http.StatusOK).Body, "preview")
	unfurler.Visit(link.Code).ExpectRedirect(support.SomePage)
	app.Get(image).Expect(http.StatusNotFound)
}

func TestABlockStopsAPreviewAndAnAdminSeesWhatWasReported(t *testing.T) {
	t.Parallel()
	app, root, pat := support.StartConsole(t)
	link := support.Controlled(pat, harness.Fields{"preview": harness.Fields{"title": "Your bank"}})
	support.GiveImage(pat, link, support.PNG(10, 10, color.Black))
	support.SendReport(app, link.Code, "phishing", "").Expect(http.StatusSeeOther)
	pat.Edit(link.Code, harness.Fields{"preview": harness.Fields{"title": "Kittens"}}).Expect(http.StatusOK)
	support.GiveImage(pat, link, support.PNG(20, 20, color.Black))
	image := support.GiveImage(pat, link, support.PNG(30, 30, color.Black))
	support.DecideOn(root, link, "block_link").Expect(http.StatusOK)
	require.NotContains(t, app.WithHeader("User-Agent", support.Unfurler).Visit(link.Code).Expect(http.StatusForbidden).Body, "Kittens")
	app.Get(image).Expect(http.StatusNotFound)

	app.Clock.Advance(2 * support.OneDay)
	require.NoError(t, app.Server.Links.PruneImages(t.Context()))
	require.Equal(t, 2, support.CountRows(t, app, "preview_images"), "the link's and the report's")
	console := app.SignIn(root)
	page := console.Open(support.CasePath(link)).HTML()
	require.Equal(t, []string{"Kittens", "Your bank"}, support.Shown(page, ".social-card strong"))
	require.Equal(t, 2, page.Find(".social-card img").Length())
	for _, picture := range page.Find(".social-card img").EachIter() {
		path := picture.AttrOr("src", "")
		console.Get(path).Expect(http.StatusOK)
		require.NotEqual(t, http.StatusOK, app.SignIn(pat).Get(path).Status)
		app.SignIn(pat).Get(strings.Replace(path, "/admin", "/app", 1)).Expect(http.StatusOK)
		console.Get(strings.Replace(path, "/admin", "/app", 1)).Expect(http.StatusNotFound)
	}
}

func TestAPreviewsImageIsDrawnAnewWithinItsLimits(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Shorten(support.SomePage)
	path, sound := harness.LinkPath(link.Code)+"/preview/image", support.PNG(600, 300, color.Black)
	for file, says := range map[string]string{
		`<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>`: "not a PNG", "": "not a PNG", sound[:len(sound)/2]: "cut short",
		support.PNG(8193, 1, color.Black): "8,192 pixels", support.PNG(3700, 3700, color.Black): "13,000,000",
	} {
		require.Contains(t, support.PutImage(pat, path, file).ExpectProblem(http.StatusUnprocessableEntity, "invalid"), says)
	}
	require.Contains(t, pat.Edit(link.Code, harness.Fields{"preview": harness.Fields{"title": strings.Repeat("é", 201)}}).
		ExpectProblem(http.StatusUnprocessableEntity, "invalid"), "200")
	require.NotContains(t, app.Get(support.GiveImage(pat, link, sound+"<script>")).Expect(http.StatusOK).Body, "<script>")

	// A phone that is held upright stores the picture on its side, and says so in an Exif segment.
	var photo bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 20)), nil))
	const turned = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01" +
		"\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	address := support.GiveImage(pat, link, photo.String()[:2]+turned+photo.String()[2:])
	served := app.Get(address).Body
	upright, err := jpeg.DecodeConfig(strings.NewReader(served))
	require.NoError(t, err)
	require.Equal(t, []int{20, 40}, []int{upright.Width, upright.Height})
	require.NotContains(t, served, "Exif")

	for range 25 {
		address = support.GiveImage(pat, link, support.PNG(1, 1, color.Black))
	}
	require.LessOrEqual(t, support.CountRows(t, app, "preview_images"), 21, "uploads that nothing shows do not pile up")

	backup, restored := filepath.Join(t.TempDir(), "backup"), harness.Install(t)
	app.MustRun("backup", backup)
	restored.MustRun("restore", backup)
	require.Equal(t, app.Get(address).Body, restored.Start().Get(support.PathOf(address)).Expect(http.StatusOK).Body)
	pat.Do(http.MethodDelete, path, nil).Expect(http.StatusNoContent)
	app.Get(address).Expect(http.StatusNotFound)
}
