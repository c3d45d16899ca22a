package visitor

import (
	"slices"
	"strings"
)

// A naming gives its name to a lower-cased agent that holds any of its signs. In each table the
// first match wins, since an agent also claims to be the ones that it was built on.
type naming struct {
	name  string
	signs []string
}

var systems = []naming{
	{"Windows Phone", []string{"windows phone"}},
	{"Windows", []string{"windows", "win64"}},
	{"iOS", []string{"iphone", "ipad", "ipod", "crios/", "fxios/", "edgios/"}},
	{"macOS", []string{"macintosh", "mac os x"}},
	{"HarmonyOS", []string{"harmony"}},
	{"KaiOS", []string{"kaios"}},
	{"Android", []string{"android", "; adr "}},
	{"ChromeOS", []string{"; cros "}},
	{"Tizen", []string{"tizen"}},
	{"webOS", []string{"web0s", "webos"}},
	{"PlayStation", []string{"playstation"}},
	{"Nintendo", []string{"nintendo"}},
	{"BSD", []string{"freebsd", "openbsd", "netbsd"}},
	{"Linux", []string{"linux", "ubuntu", "x11"}},
}

var browsers = []naming{
	{"Instagram", []string{"instagram"}},
	{"Facebook", []string{"fban/", "fbav/", "fb_iab"}},
	{"TikTok", []string{"musical_ly", "bytedancewebview", "tiktok"}},
	{"LinkedIn", []string{"linkedinapp"}},
	{"Snapchat", []string{"snapchat"}},
	{"Pinterest", []string{"pinterest"}},
	{"WeChat", []string{"micromessenger"}},
	{"LINE", []string{" line/"}},
	{"Google app", []string{" gsa/"}},
	{"Edge", []string{"edg/", "edge/", "edga/", "edgios/"}},
	{"Opera", []string{"opr/", "opera", "opt/", "opx/", "opios/"}},
	{"Samsung Internet", []string{"samsungbrowser"}},
	{"Yandex", []string{"yabrowser"}},
	{"Vivaldi", []string{"vivaldi"}},
	{"Brave", []string{" brave"}},
	{"DuckDuckGo", []string{"duckduckgo", " ddg/"}},
	{"UC Browser", []string{"ucbrowser"}},
	{"Huawei Browser", []string{"huaweibrowser"}},
	{"Mi Browser", []string{"miuibrowser"}},
	{"Silk", []string{" silk/"}},
	{"Firefox", []string{"firefox/", "fxios/"}},
	{"Internet Explorer", []string{"msie ", "trident/"}},
	{"WebView", []string{"; wv)", "version/4.0 chrome/"}}, // Some apps take out the "wv".
	{"Chrome", []string{"chrome/", "crios/", "chromium/"}},
}

var devices = []naming{
	{"Console", []string{"playstation", "xbox", "nintendo"}},
	{"TV", []string{
		"smart-tv", "smarttv", "googletv", "appletv", "hbbtv", " tv ", " tv;", " tv)", "web0s", "bravia", "crkey", "chromecast", "; aft", "roku",
	}},
	{"Tablet", []string{"ipad", "tablet;", "kindle"}},
	{"Mobile", []string{"mobi", "iphone", "ipod", "opera mini"}},
}

func firstName(table []naming, agent string) string {
	for _, row := range table {
		if containsAny(agent, row.signs) {
			return row.name
		}
	}
	return Unknown
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func browserOf(agent, system string) string {
	browser := firstName(browsers, agent)
	switch {
	case browser != Unknown, system != "iOS" && system != "macOS":
		return browser
	case strings.Contains(agent, "safari/"): // Nearly every browser says so, but only on Apple's systems is it true.
		return "Safari"
	case strings.Contains(agent, "applewebkit/"):
		return "WebView"
	default:
		return Unknown
	}
}

func deviceOf(agent, system string) string {
	if device := firstName(devices, agent); device != Unknown {
		return device
	}
	switch system {
	case "Android", "HarmonyOS": // Their phones say "Mobile".
		return "Tablet"
	case "Windows", "macOS", "ChromeOS", "Linux", "BSD":
		return "Desktop"
	default:
		return Unknown
	}
}

// Devices lists the kinds of device that visitors are known by.
func Devices() []string { return append(namesIn(devices), "Desktop") }

// Systems lists the systems that visitors are known by.
func Systems() []string { return namesIn(systems) }

func namesIn(table []naming) []string {
	names := make([]string, len(table))
	for i, row := range table {
		names[i] = row.name
	}
	return names
}
