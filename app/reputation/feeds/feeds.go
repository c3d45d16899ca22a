// Package feeds keeps blocklists from the web in the database, where every node and command finds them.
// An entry is stored as a 64-bit hash, so a check is one indexed query and no list is held in memory.
package feeds

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/url"
	"strings"

	"terse/app/blocks"
	"terse/app/destination"
	"terse/models"
)

// Feed is one configured list.
type Feed struct {
	// Name is its place in the settings and its host. The rest of the address may hold a key.
	Name    string
	id      int64
	address string
}

// Set is the configured feeds.
type Set struct {
	List []Feed
	db   *models.DB
}

// New takes the feeds' URLs.
func New(db *models.DB, addresses []string) (*Set, error) {
	set := &Set{db: db}
	for i, address := range addresses {
		address = strings.TrimSpace(address)
		parsed, err := url.Parse(address)
		if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
			return nil, fmt.Errorf("feed %d must begin with http:// or https:// and a host", i+1)
		}
		set.List = append(set.List, Feed{Name: fmt.Sprintf("Feed %d (%s)", i+1, parsed.Hostname()), id: hash(address), address: address})
	}
	return set, nil
}

// Empty reports whether no feed is configured.
func (s *Set) Empty() bool { return len(s.List) == 0 }

// Lists reports whether any feed lists the destination.
func (s *Set) Lists(ctx context.Context, url destination.URL) (bool, error) {
	if s.Empty() {
		return false, nil
	}
	var found []int64
	err := s.db.Read(ctx).Raw("SELECT hash FROM feed_entries WHERE hash IN ? LIMIT 1", covering(url)).Scan(&found).Error
	return len(found) > 0, err
}

// Stored describes the copy in use. It is the zero value before the first refresh.
func (s *Set) Stored(ctx context.Context, feed Feed) (stored models.Feed, err error) {
	err = s.db.Read(ctx).Where("id = ?", feed.id).Find(&stored).Error
	return stored, err
}

// covering is the hash of every entry that would list the destination: its host and each parent
// domain, each folder of its path, and the page with and without its query.
func covering(url destination.URL) []int64 {
	key := blocks.TargetOf(url).Key
	page, _, _ := strings.Cut(key, "?")
	host, _, _ := strings.Cut(page, "/")
	hashes := []int64{hash(key), hash(page), hash(host)}
	for i, char := range page[:len(page)-1] {
		if char == '/' || (char == '.' && i < len(host)-1) {
			hashes = append(hashes, hash(page[:i+1]))
		}
	}
	return hashes
}

// hash is cryptographic so that nobody can get a listing for one address that also stops another.
func hash(key string) int64 {
	digest := sha256.Sum256([]byte(key))
	return int64(binary.BigEndian.Uint64(digest[:]))
}
