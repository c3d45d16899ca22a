package redirect

import (
	"hash/maphash"
	"strings"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"terse/app/slugs"
)

// cacheOverheadBytes is what otter and the allocator add to an entry.
const cacheOverheadBytes = 160

// entry is every spelling of one key, as they were at one position of the change feed.
type entry struct {
	key      slugs.Key
	targets  []target
	position int64
	// refreshAt is in Unix seconds.
	refreshAt atomic.Int64
}

// packed is a copy to keep, since the key may be a request's own bytes. The usual entry has one target, and takes two allocations in
// place of five. A full cache is most of what the collector has to mark.
func (e *entry) packed(key slugs.Key) *entry {
	if len(e.targets) != 1 {
		key.Folded = strings.Clone(key.Folded)
		return &entry{key: key, targets: e.targets, position: e.position}
	}
	single := &struct {
		entry
		only [1]target
	}{entry: entry{key: key, position: e.position}, only: [1]target(e.targets)}
	single.targets = single.only[:]
	only := &single.only[0]
	parts := [...]*string{&single.key.Folded, &only.Code, &only.Destination, &only.Location}
	var joined strings.Builder
	joined.Grow(len(key.Folded) + len(only.Code) + len(only.Destination) + len(only.Location))
	for _, part := range parts {
		joined.WriteString(*part)
		*part = joined.String()[joined.Len()-len(*part):]
	}
	return &single.entry
}

func (e *entry) find(name string) *target {
	for i := 0; e != nil && i < len(e.targets); i++ {
		if found := &e.targets[i]; found.Code == "" || found.Code == name {
			return found
		}
	}
	return nil
}

// hashedCache keeps otter's types out of Resolver. The compiler would otherwise instantiate their generics again in every package
// that can reach it, which triples the build.
type hashedCache interface {
	GetIfPresent(hash uint64) (*entry, bool)
	Set(hash uint64, e *entry) (*entry, bool)
}

// localCache finds an entry by the hash of its key, so that a visit need not allocate its folded name.
type localCache struct {
	entries hashedCache
	seed    maphash.Seed
}

func newLocalCache(maxBytes uint64) (*localCache, error) {
	entries, err := otter.New(&otter.Options[uint64, *entry]{MaximumWeight: maxBytes, Weigher: weigh})
	return &localCache{entries: entries, seed: maphash.MakeSeed()}, err
}

func weigh(_ uint64, e *entry) uint32 {
	size := cacheOverheadBytes + len(e.key.Folded)
	for i := range e.targets {
		size += e.targets[i].size()
	}
	return uint32(size)
}

func (c *localCache) hash(domainID int64, folded []byte) uint64 {
	return maphash.Bytes(c.seed, folded) + uint64(domainID)
}

func (c *localCache) get(domainID int64, name string) *entry {
	folded := slugs.AppendFold(make([]byte, 0, slugs.MaxLength), name)
	found, _ := c.entries.GetIfPresent(c.hash(domainID, folded))
	if found == nil || found.key.DomainID != domainID || found.key.Folded != string(folded) {
		return nil
	}
	return found
}

func (c *localCache) set(e *entry) { c.entries.Set(c.hash(e.key.DomainID, []byte(e.key.Folded)), e) }
