// Package static embeds the stylesheet, the scripts, the favicon and the map's shapes, and serves them under a hash of their content.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

const prefix = "/static/"

//go:embed assets
var assets embed.FS

// version is one hash over every file. It is a folder of the URL, not part of each name, so that
// scripts import each other by relative path: an import map would have to be inline.
var version = sync.OnceValue(func() string {
	hash := sha256.New()
	// Reading embedded files cannot fail.
	entries, _ := assets.ReadDir("assets")
	for _, entry := range entries {
		content, _ := assets.ReadFile("assets/" + entry.Name())
		hash.Write(fmt.Appendf(nil, "%s %d\n%s", entry.Name(), len(content), content))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
})

// Path gives the URL of a file, such as "app.css". The URL changes whenever the file does.
func Path(name string) string { return prefix + version() + "/" + name }

// Read gives the content of a file, or nothing if there is none of that name.
func Read(name string) []byte {
	content, _ := assets.ReadFile("assets/" + name)
	return content
}

// Accent is the colour that the stylesheet and the mark come with.
const Accent = "#3451d8"

// Mark is the built-in logo in other colours.
func Mark(ground, ink string) []byte {
	return []byte(strings.NewReplacer(Accent, ground, "#fff", ink).Replace(string(Read("favicon.svg"))))
}

// Caching is the Cache-Control of a file whose URL has a version, which may not be the file's current one.
func Caching(current bool) string {
	if current {
		return "public, max-age=31536000, immutable"
	}
	return "no-store"
}

// Handler serves the URLs that Path gives.
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requested, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, prefix), "/")
		file := "assets/" + name
		if _, err := fs.Stat(assets, file); err != nil {
			http.NotFound(w, r)
			return
		}
		// During a rolling upgrade, a page from another release gets this one's files, but must not keep them.
		w.Header().Set("Cache-Control", Caching(requested == version()))
		http.ServeFileFS(w, r, assets, file)
	})
}
