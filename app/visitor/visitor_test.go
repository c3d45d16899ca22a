package visitor

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terse/app/clicks"
	"terse/tests/repo"
)

const (
	blink   = " AppleWebKit/537.36 (KHTML, like Gecko) "
	windows = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + blink + "Chrome/141.0.0.0 Safari/537.36"
	iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
)

func android(model, rest string) string {
	return "Mozilla/5.0 (Linux; Android 15; " + model + ")" + blink + "Chrome/141.0.0.0 " + rest
}

func TestPeopleAreNamed(t *testing.T) {
	t.Parallel()
	classifier := New()
	for _, row := range [][2]string{
		{"Desktop, Chrome, Windows", windows},
		{"Desktop, Edge, Windows", windows + " Edg/141.0.0.0"},
		{"Desktop, Opera, Windows", windows + " OPR/120.0.0.0"},
		{"Console, Edge, Windows", "Mozilla/5.0 (Windows NT 10.0; Xbox; Xbox One)" + blink + "Chrome/48.0 Safari/537.36 Edge/20.02"},
		{"Desktop, Internet Explorer, Windows", "Mozilla/5.0 (compatible; MSIE 10.0; Windows NT 6.1; Trident/6.0)"},
		{"Desktop, Firefox, Linux", "Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0"},
		{"Desktop, Chrome, ChromeOS", "Mozilla/5.0 (X11; CrOS x86_64 14541.0.0)" + blink + "Chrome/141.0.0.0 Safari/537.36"},
		{"Desktop, Safari, macOS", "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/26.0 Safari/605.1.15"},
		{"Mobile, Safari, iOS", iPhone + "Version/26.0 Mobile/15E148 Safari/604.1"},
		{"Mobile, Chrome, iOS", iPhone + "CriOS/141.0 Mobile/15E148 Safari/604.1"},
		{"Mobile, WebView, iOS", iPhone + "Mobile/15E148"},
		{"Mobile, Facebook, iOS", iPhone + "Mobile/15E148 [FBAN/FBIOS;FBAV/500.0;FBLC/en_US]"},
		{"Mobile, Pinterest, iOS", iPhone + "Mobile/15E148 [Pinterest/iOS]"},
		{"Mobile, Instagram, iOS", iPhone + "Mobile/15E148 Instagram 400.0 (iPhone14,5; th_TH@calendar=gregorian; scale=3.00)"},
		{"Tablet, Safari, iOS", "Mozilla/5.0 (iPad; CPU OS 17_0 like Mac OS X) AppleWebKit/605.1.15 Version/17.0 Mobile/15E148 Safari/604.1"},
		{"Tablet, Chrome, Android", android("K", "Safari/537.36")},
		{"Mobile, Samsung Internet, Android", android("K", "SamsungBrowser/28.0 Mobile Safari/537.36")},
		{"Mobile, Chrome, Android", android("CUBOT X30", "Mobile Safari/537.36")},
		{"Mobile, Facebook, Android", android("CUBOT_P80; wv", "Mobile Safari/537.36 [FB_IAB/FB4A;FBMF/Cubot;FBPN/com.facebook.katana]")},
		{"Mobile, Instagram, Android", android("CPH2557 Build/AP3A.240617.008; wv", "Mobile Safari/537.36 Instagram 406.0 Android (qcom)")},
		{"Mobile, WebView, Android", android("Pixel 9; wv", "Mobile Safari/537.36 Viber/25.1")},
		{"Mobile, WebView, Android", "Mozilla/5.0 (Linux; Android 15; K;)" + blink + "Version/4.0 Chrome/141.0 Mobile Safari/537.36 Zalo"},
		{"TV, Chrome, Android", android("AFTKA", "Mobile Safari/537.36")},
		{"TV, Samsung Internet, Tizen", "Mozilla/5.0 (SMART-TV; Linux; Tizen 6.0)" + blink + "SamsungBrowser/4.0 Chrome/76.0 TV Safari/537.36"},
		{"Mobile, Opera, Android", "Opera/9.80 (Android; Opera Mini/36.2/191; U; en) Presto/2.12.423 Version/12.16"},
		{"Unknown, Unknown, Unknown", "Lynx/2.9.0 libwww-FM/2.14"},
	} {
		agent := classifier.Agent(row[1])
		require.False(t, agent.Bot, row[1])
		require.Equal(t, row[0], agent.Device+", "+agent.Browser+", "+agent.System, row[1])
	}
}

func caughtByRules(agent string) bool {
	lower := strings.ToLower(agent)
	return looksAutomated(lower, firstName(systems, lower))
}

func TestBotsOnNoListAreCaught(t *testing.T) {
	t.Parallel()
	agents := []string{"", " ", "\xff\xfe", "Mozilla/5.0", "Quokka/1.0", "Mozilla/5.0 (compatible; Quokka/1.0)"}
	for _, name := range []string{
		"QuokkaBot/1.0", "quokka-crawler", "(+https://quokka.example)", "(ops@quokka.example)", "quokka.com/about", "HeadlessChrome/141",
		"facebookexternalhit", "Facebot", "meta-externalagent", "Twitterbot", "LinkedInBot", "Slackbot-LinkExpanding", "Slack-ImgProxy",
		"Discordbot", "TelegramBot", "WhatsApp", "SkypeUriPreview", "MicrosoftPreview", "BingPreview", "Applebot", "Pinterestbot",
		"redditbot", "Mastodon", "Bluesky", "Snap URL Preview", "Embedly", "Iframely", "Google-Safety",
	} {
		agents = append(agents, windows+" "+name, windows+" "+strings.ToUpper(name))
	}
	for _, agent := range agents {
		require.True(t, caughtByRules(agent), "%q", agent)
	}
}

func readAgents(t *testing.T, name string) []string {
	t.Helper()
	data := repo.ReadCase(t, "data/"+name)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestPublicLists(t *testing.T) {
	t.Parallel()
	classifier, bots := New(), readAgents(t, "agents-bots.txt")
	missed, missedByRules := slices.DeleteFunc(slices.Clone(bots), classifier.IsBot), slices.DeleteFunc(slices.Clone(bots), caughtByRules)
	t.Logf("of %d bots, %d are caught, and %d by the rules alone; missed: %q",
		len(bots), len(bots)-len(missed), len(bots)-len(missedByRules), missed)
	require.LessOrEqual(t, len(missed), len(bots)/100)
	for _, browser := range readAgents(t, "agents-browsers.txt") {
		require.False(t, classifier.IsBot(browser), browser)
	}
}

func TestPatternSetAgreesWithRegexp(t *testing.T) {
	t.Parallel()
	texts := []string{"", "ab", "abc", "xabc", "abcx", "Wget", "wget", "WGET", "one two", "two one", "a1", "abcabc d", "one"}
	for _, pattern := range []string{
		`abc`, `ab`, `^abc`, `abc$`, `[wW]get`, `(?i)wget`, `one|abc`, `one|a\d`, `one.*two`, `(abc)?one`, `(abc)+ d`,
	} {
		set := newPatternSet([]string{pattern})
		for _, text := range texts {
			require.Equal(t, regexp.MustCompile(pattern).MatchString(text), set.matches(text), "%s in %q", pattern, text)
		}
	}
	require.Empty(t, crawlers().unfiled, "these would be run on every new agent")
}

func TestReferrersAreHosts(t *testing.T) {
	t.Parallel()
	classifier := New()
	for referrer, name := range map[string]string{
		"": Direct,
		"https://WWW.Example.com:8443/inbox?user=pat#top": "example.com",
		"https://pat:secret@example.com./":                "example.com",
		"https://example.com?pat@other.example":           "example.com",
		"android-app://com.google.android.gm/":            "com.google.android.gm",
		"https://bücher.example/":                         "xn--bcher-kva.example",
		"https://r3---a_b.example/":                       "r3---a_b.example",
		"http://localhost:3000/":                          "localhost",
		"http://203.0.113.9/":                             Unknown,
		"http://[2001:db8::7]/":                           Unknown,
		"http://earlier/":                                 Unknown,
		"https://\xff.example/":                           Unknown,
		"https://=1+1.example/":                           Unknown,
		"about:blank":                                     Unknown,
		"https://" + strings.Repeat("a.", 200) + "com":    Unknown,
	} {
		require.Equal(t, name, classifier.referrer(referrer), "%q", referrer)
	}
}

func BenchmarkDescribe(b *testing.B) {
	for name, kinds := range map[string]int{"seen": 100, "new": 100_000} {
		b.Run(name, func(b *testing.B) {
			classifier, visits := New(), make([]clicks.Record, kinds)
			for i := range visits {
				visits[i] = clicks.Record{
					Address:   netip.AddrFrom4([4]byte{byte(i), byte(i >> 8), 1, 1}),
					UserAgent: fmt.Sprint(windows, i), Referrer: fmt.Sprintf("https://site%d.example/", i),
				}
			}
			for i := 0; b.Loop(); i++ {
				classifier.Describe(&visits[i%kinds])
			}
		})
	}
}
