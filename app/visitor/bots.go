package visitor

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed data/crawlers.txt
var crawlerPatterns string

// alsoPeople are the listed patterns that match an Android build, or a browser inside an app.
var alsoPeople = []string{`AP3A\.240617\.008`, `MetaIAB Facebook`, `Code\/1\.`, `Trae\/`, `Fluid`, `Sogou`, `Sonic`, `Viber`, `GoPay`}

var crawlers = sync.OnceValue(func() *patternSet {
	patterns := strings.Split(strings.TrimSpace(crawlerPatterns), "\n")
	return newPatternSet(slices.DeleteFunc(patterns, func(pattern string) bool { return slices.Contains(alsoPeople, pattern) }))
})

// listedCrawler catches the bots that imitate a browser and add only a name of their own.
func listedCrawler(agent string) bool { return crawlers().matches(agent) }

// automation is what programs say of themselves, in lower case. The name of an app is not enough,
// since its in-app browser gives that too.
var automation = sync.OnceValue(func() *patternSet {
	return newPatternSet([]string{
		// What it is, or does.
		`(^|[^u]|[^c]u)bots?([^a-z]|$)`, // Cubot makes phones.
		`crawl`, `spider`, `scrap(e|ing)`, `fetch`, `preview`, `unfurl`, `archiv`, `indexer`, `scanner`, `checker`, `validator`,
		`monitor`, `uptime`, `synthetic`, `audit`, `inspect`, `screenshot`, `[a-z]proxy`, `-agent`,
		// Browsers that a program drives.
		`headless`, `phantomjs`, `puppeteer`, `playwright`, `selenium`, `webdriver`, `lighthouse`, `prerender`, `jsdom`, `powershell`,
		// A way to reach the operator.
		`http://`, `https://`, `www\.`, `@[a-z0-9-]+\.[a-z]{2}`, `[a-z0-9]\.(com|net|org)([^a-z.]|$)`,
		// Previews and scanners that use none of those words.
		`facebookexternalhit`, `meta-external`, `whatsapp`, `mastodon`, `bluesky`, `embedly`, `iframely`, `google-`,
	})
})

// plainBrowsers are the few that do not begin with "Mozilla/".
var plainBrowsers = []string{"opera/", "ucweb/", "mqqbrowser/", "lynx/", "w3m/", "links (", "elinks/", "dillo/", "netsurf/"}

// looksAutomated judges a lower-cased agent by rules that need no list of bots.
func looksAutomated(agent, system string) bool {
	return !browserShaped(agent, system) || automation().matches(agent)
}

func browserShaped(agent, system string) bool {
	if !strings.HasPrefix(agent, "mozilla/") {
		return slices.ContainsFunc(plainBrowsers, func(name string) bool { return strings.HasPrefix(agent, name) })
	}
	if strings.Contains(agent, "compatible") {
		return system != Unknown && containsAny(agent, []string{"compatible; msie ", "compatible; konqueror/"})
	}
	return system != Unknown || firstName(devices, agent) != Unknown || strings.Contains(agent, "gecko")
}
