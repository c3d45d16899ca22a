package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"
)

// userAgent is an ordinary browser's, because the headless one counts as a bot.
const userAgent = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36"

// settling lets a page's transitions end before it is captured.
const settling = 700 * time.Millisecond

// picture is a window, and the steps that lead to it from the picture before.
type picture struct {
	name          string
	width, height int64
	steps         chromedp.Action[chromedp.Void]
}

// openBrowser starts a Chromium that finds shownHost at address, and no other host at all.
func openBrowser(ctx context.Context, address string) (context.Context, func(), error) {
	path, err := findChromium()
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.UserAgent(userAgent), chromedp.Env("TZ=UTC"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP "+shownHost+" "+address+", MAP * ~NOTFOUND"))
	allocator, stop := chromedp.NewExecAllocator(ctx, options...)
	tab, closeTab := chromedp.NewContext(allocator)
	return tab, func() { closeTab(); stop() }, nil
}

func findChromium() (string, error) {
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no Chromium on the PATH")
}

func take(tab context.Context, folder string, pictures []picture) error {
	for _, p := range pictures {
		path := filepath.Join(folder, p.name+".png")
		if err := p.save(tab, path); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Println(path)
	}
	return nil
}

func (p picture) save(tab context.Context, path string) error {
	if err := chromedp.Do(tab, chromedp.EmulateViewport(p.width, p.height), p.steps, chromedp.Sleep(settling)); err != nil {
		return err
	}
	image, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	return os.WriteFile(path, image, 0o644)
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func fill(selector, text string) chromedp.Action[chromedp.Void] {
	return chromedp.SendKeys(chromedp.CSS(selector), text)
}

func await(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.WaitVisible(chromedp.CSS(selector))
}
