package links

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"terse/tests/support"
)

// pressed is the address that a download button asks for.
const pressed = `((form) => form.action + "?" + new URLSearchParams(new FormData(form, form.querySelector("[value=%s]"))))(
	document.querySelector("#qr"))`

// paintAsPNG paints the image at the address that an expression gives.
const paintAsPNG = `(async () => {
	const picture = new Image();
	picture.src = %s;
	await picture.decode();
	const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
	canvas.getContext("2d").drawImage(picture, 0, 0);
	return canvas.toDataURL().split(",")[1];
})()`

func TestBrowserStylesAndDownloadsAQRCodeInADialog(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	link := pat.Alias("menu", support.SomePage)
	browser := support.SignInBrowser(t, app, pat)
	choose := func(field, value string) {
		browser.Evaluate(fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("input", {bubbles: true}))`,
			field, value))
	}
	browser.Click(".link-row [popovertarget]")
	browser.Click(".link-row [data-qr]")
	browser.AwaitText("dialog[open] h1", "QR code")

	choose("#color", "#eeeeee")
	browser.AwaitText("dialog[open] #qr-note.danger", "Many scanners would miss this code. Choose a darker colour or a lighter background.")
	choose("#size", "1024")
	choose("#color", "#003366")
	browser.Await(`document.querySelector("dialog[open] .qr-preview path").getAttribute("fill")`, "#003366")
	for _, format := range []string{"svg", "png"} {
		file, err := base64.StdEncoding.DecodeString(browser.Evaluate(fmt.Sprintf(paintAsPNG, fmt.Sprintf(pressed, format))))
		require.NoError(t, err)
		text, picture := scan(t, string(file))
		require.Equal(t, link.ShortURL+"?qr=1", text, format)
		require.Equal(t, 1024, picture.Bounds().Dx(), format)
	}
	browser.Press(kb.Escape)
	browser.AwaitCount("dialog[open]", 0)

	browser.Open(app.URL + support.LinkPage(link))
	browser.Click(".link-head [data-qr]")
	browser.Click("dialog[open] [data-close]")
	browser.AwaitCount("dialog[open]", 0)
	browser.Await("location.pathname + ' ' + document.activeElement.title", support.LinkPage(link)+" QR code")
}
