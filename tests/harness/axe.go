package harness

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const runAxe = `axe.run({resultTypes: ["violations"], rules: {"target-size": {enabled: true}}}).then(({violations}) =>
	violations.flatMap((rule) => rule.nodes.slice(0, 4)
		.map((node) => rule.id + " at " + node.target + ": " + node.failureSummary + "\n")).join(""))`

// axeSetting names the file axe.min.js, which is not Go's to fetch.
const axeSetting = "AXE_CORE"

// NeedAxe returns the source of axe-core, or ends the test.
func NeedAxe(t testing.TB) string {
	t.Helper()
	source, err := os.ReadFile(os.Getenv(axeSetting))
	if err != nil {
		Missing(t, "axe-core ("+axeSetting+")")
	}
	return string(source)
}

// Audit lists what axe-core, given as its source, finds on the page with everything unfolded: wide and light, then narrow and dark.
func (b *Browser) Audit(axe string) string {
	b.t.Helper()
	// A part that is about to be replaced would be judged dimmed, or while it goes.
	b.AwaitCount("[aria-busy=true]", 0)
	run(b, "loading axe-core", chromedp.Evaluate[bool](axe+";\ntrue"))
	b.Evaluate(`document.querySelectorAll("details").forEach((details) => details.open = true)`)
	var found strings.Builder
	for scheme, width := range map[string]int64{"light": 1280, "dark": 360} {
		b.Resize(width)
		_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			// A colour that is still fading would be judged half way.
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}},
		})
		require.NoError(b.t, err)
		if violations := b.Evaluate(runAxe); violations != "" {
			found.WriteString(scheme + ": " + violations)
		}
		if b.Evaluate("document.documentElement.scrollWidth > innerWidth") == "true" {
			found.WriteString(scheme + ": the page scrolls sideways\n")
		}
	}
	return found.String()
}
