package fakes

import (
	"io"
	"net/http"
	"testing"
)

// FeedKey is in the path of a Feed, as URLhaus's key is in that of its exports.
const FeedKey = "key-for-the-fake-feed"

// Feed is a blocklist on the web.
type Feed struct{ Lookups }

// NewFeed starts serving a list.
func NewFeed(t testing.TB, text string) *Feed {
	feed := &Feed{}
	feed.serve(t, "GET /exports/"+FeedKey+"/list.txt", func(*http.Request) string { return "" },
		func(w http.ResponseWriter, _ *http.Request, text string) { _, _ = io.WriteString(w, text) })
	feed.Publish(text)
	return feed
}

// Publish replaces the list.
func (f *Feed) Publish(text string) { f.List("", text) }

// Flags are the settings that point Terse at this feed.
func (f *Feed) Flags() []string {
	return []string{"--blocklist-feeds=" + f.URL + "/exports/" + FeedKey + "/list.txt"}
}
