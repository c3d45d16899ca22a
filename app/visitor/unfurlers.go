package visitor

import "strings"

// unfurlers is what the chat and social sites that draw a card for a link call themselves, in lower case.
var unfurlers = []string{
	"facebookexternalhit", "facebot", "twitterbot", "linkedinbot", "pinterest", "redditbot", "tumblr", "vkshare", "snap url preview",
	"mastodon", "pleroma", "akkoma", "misskey", "summalybot", "bluesky", "cardyb", "slackbot", "discordbot", "telegrambot", "whatsapp",
	"skypeuripreview", "microsoftpreview", "mattermost", "rocket.chat", "synapse", "zulip", "kakaotalk-scrap", "line-poker", "viber",
	"google-pagerenderer", "googlemessages", "embedly", "iframely",
}

// Unfurls reports whether a user agent fetches links for such a card. The browser inside one of those apps does not.
func (c *Classifier) Unfurls(userAgent string) bool {
	return c.IsBot(userAgent) && containsAny(strings.ToLower(userAgent), unfurlers)
}
