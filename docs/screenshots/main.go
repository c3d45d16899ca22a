// Screenshots makes the pictures in docs/images again, by taking a new Terse through docs/get-started.md in Chromium.
// Countries show their flags only if an emoji font is installed. Run it from the top of the repository:
//
//	go run ./docs/screenshots
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

// patience bounds the whole tour, since chromedp waits without end for an element that has been renamed.
const patience = 3 * time.Minute

func main() {
	binary := flag.String("terse", "", "a built terse, to use in place of building this checkout")
	out := flag.String("out", filepath.Join("docs", "images"), "the folder for the pictures")
	flag.Parse()
	if err := run(*binary, *out); err != nil {
		fmt.Fprintln(os.Stderr, "screenshots:", err)
		os.Exit(1)
	}
}

func run(binary, out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	folder, err := os.MkdirTemp("", "terse-screenshots")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if binary == "" {
		if binary, err = build(ctx, folder); err != nil {
			return err
		}
	}

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	server, err := start(ctx, binary, folder)
	if err != nil {
		return err
	}
	defer server.stop()
	tab, closeBrowser, err := openBrowser(ctx, server.address)
	if err != nil {
		return err
	}
	defer closeBrowser()

	if err := take(tab, out, newcomer(server)); err != nil {
		return err
	}
	signIn, err := server.demo(ctx)
	if err != nil {
		return err
	}
	return take(tab, out, sampleData(signIn))
}

// newcomer follows docs/get-started.md.
func newcomer(server *terse) []picture {
	return []picture{
		{name: "first-admin", width: 720, height: 800, steps: chromedp.Steps(
			chromedp.Navigate(server.firstAdmin),
			fill("[name=email]", "you@example.com"),
			click("[value=organisation]"),
		)},
		{name: "first-link", width: 1100, height: 480, steps: chromedp.Steps(
			click("form button"),
			click(`#nav a[href="/app/links"]`),
			fill("#create [name=long_url]", "https://go.dev/doc/"),
			click("#create .accent"),
			await("#made"),
		)},
		{name: "first-click", width: 1100, height: 680, steps: chromedp.Steps(
			server.visit("#made a"),
			click(".link-name a"),
			await("#latest li"),
			await("#figures .rankings"),
		)},
		{name: "first-key", width: 1100, height: 464, steps: chromedp.Steps(
			click(`#nav a[href="/app/settings"]`),
			fill("#new-key [name=name]", "My first key"),
			click("#new-key button"),
			await("#secret"),
		)},
	}
}

// sampleData is the picture in the README and in docs/analytics.md.
func sampleData(signIn string) []picture {
	return []picture{
		{name: "analytics", width: 1280, height: 800, steps: chromedp.Steps(
			chromedp.Navigate(signIn),
			click("form button"),
			click(`#nav a[href="/app/analytics"]`),
			await("#figures .rankings"),
		)},
		{name: "builder", width: 1180, height: 720, steps: chromedp.Steps(
			click(`#nav a[href="/app/links"]`),
			fill("#long_url", "https://example.com/spring"),
			click("#options"),
			fill("#custom_alias", "spring/mail"),
			click("#preview-chip summary"),
			fill("#preview-title", "Half price until Sunday"),
			fill("#preview-description", "Everything in the spring range."),
			click("#utm-chip summary"),
			fill("#utm_source", "newsletter"),
			fill("#utm_campaign", "spring"),
			await("#utm-label.set"),
		)},
	}
}
