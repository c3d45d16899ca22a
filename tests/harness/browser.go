package harness

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// browserZone is unlike UTC, and its offset is not a whole hour.
const browserZone = "Asia/Kolkata"

// Browser is Chromium with one tab. A script error or a breach of the content security policy fails the test.
type Browser struct {
	t   testing.TB
	tab context.Context
}

// NewBrowser starts Chromium with a new profile.
func NewBrowser(t testing.TB) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// The headless user agent counts as a bot.
		chromedp.UserAgent(BrowserAgent))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, closeTab := chromedp.NewContext(allocator)
	b := &Browser{t: t, tab: tab}

	messages, watched := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" {
				t.Errorf("in the browser, at %s: %s", message.URL, message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stop()
		<-watched
	})

	_, err := chromedp.Call(tab, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: browserZone})
	require.NoError(t, err)
	// Only a focused page may use the clipboard.
	_, err = chromedp.Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	require.NoError(t, err)
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err = chromedp.CallBrowser(tab, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted,
		})
		require.NoError(t, err)
	}
	return b
}

func findChromium(t testing.TB) string {
	t.Helper()
	// The shell is the same engine without the window around it, at less than half of the cost.
	return Need(t, "Chromium", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
}

// Open loads a page.
func (b *Browser) Open(url string) {
	b.t.Helper()
	run(b, "opening "+url, chromedp.Navigate(url))
}

// BeforeEachPage runs a script ahead of those of every page that is opened from now on.
func (b *Browser) BeforeEachPage(script string) {
	b.t.Helper()
	_, err := chromedp.Call(b.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	require.NoError(b.t, err)
}

// Click waits for an element to show, and clicks it.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	run(b, "clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Follow is Click for something that loads another page, and waits for that page.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
	require.NoError(b.t, err, "following %s", selector)
}

// Attach chooses a file for a file input.
func (b *Browser) Attach(selector, path string) {
	b.t.Helper()
	run(b, "attaching "+path, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// Press types into whatever has the focus. Package kb names the keys that have no character.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	for _, character := range keys {
		key, known := kb.Keys[character]
		require.True(b.t, known, "no key types %q", character)
		// chromedp.KeyEvent sends the text as an event of its own, which a page cannot prevent as it can a real key's.
		b.sendKey(input.DispatchKeyEventParams{
			Type: input.DispatchKeyEventTypeKeyDown, Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows,
		})
		b.sendKey(input.DispatchKeyEventParams{
			Type: input.DispatchKeyEventTypeKeyUp, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows,
		})
	}
}

func (b *Browser) sendKey(event input.DispatchKeyEventParams) {
	b.t.Helper()
	_, err := chromedp.Call(b.tab, input.DispatchKeyEvent, event)
	require.NoError(b.t, err)
}

// Paste puts text on the clipboard and pastes it into whatever has the focus.
func (b *Browser) Paste(text string) {
	b.t.Helper()
	b.Evaluate(fmt.Sprintf("navigator.clipboard.writeText(%q)", text))
	b.sendKey(input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Commands: []string{"paste"}})
}

// Evaluate runs a script's expression, awaits it, and returns it as a string.
func (b *Browser) Evaluate(expression string) string {
	b.t.Helper()
	return run(b, expression, evaluation(expression))
}

// Await waits until an expression has this value. The page may be replaced meanwhile.
func (b *Browser) Await(expression, want string) {
	b.t.Helper()
	Eventually(b.t, want, func() string {
		ctx, cancel := context.WithTimeout(b.tab, patience)
		defer cancel()
		got, err := chromedp.Run(ctx, evaluation(expression))
		if err != nil {
			return expression + ": " + err.Error()
		}
		return strings.TrimSpace(got)
	})
}

// AwaitText waits until the first element that matches shows exactly this text.
func (b *Browser) AwaitText(selector, want string) {
	b.t.Helper()
	b.Await(fmt.Sprintf("document.querySelector(%q).innerText", selector), want)
}

// AwaitCount waits until this many elements match.
func (b *Browser) AwaitCount(selector string, want int) {
	b.t.Helper()
	b.Await(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprint(want))
}

// Resize sets the width of the page.
func (b *Browser) Resize(width int64) {
	b.t.Helper()
	run(b, "resizing", chromedp.EmulateViewport(width, 800))
}

func evaluation(expression string) chromedp.Action[string] {
	return chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise)
}

func run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(b.t, err, what)
	return result
}
