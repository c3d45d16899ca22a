package domains

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"terse/app/blocks"
	"terse/app/destination"
	"terse/app/invalidation"
	"terse/app/slugs"
	"terse/models"
)

// reloadAfter bounds how long a new block goes unseen by a domain's own destinations.
const reloadAfter = time.Minute

// directoryKey stands for the directory in the change feed. No link can have this name.
var directoryKey = slugs.Key{Folded: "/hosts"}

// Site is a custom host as a visit needs it.
type Site struct {
	// ID is the domain id of the host's links.
	ID   int64
	Name string
	// WorkspaceID and OwnerID are 0 once the domain has been removed.
	WorkspaceID, OwnerID int64
	// Root and NotFound are Location headers, or empty.
	Root, NotFound string
	// AppleAssociation and AssetLinks are JSON, or empty.
	AppleAssociation, AssetLinks string
}

// Directory holds every custom host in memory. No request makes it query or grow, whatever host it names.
type Directory struct {
	// Address is Terse's own, as a browser reads it.
	Address destination.URL

	db     *models.DB
	feed   *invalidation.Feed
	public *url.URL

	loading sync.Mutex
	current atomic.Pointer[listing]
}

type listing struct {
	sites       map[string]*Site
	byWorkspace map[int64][]string
	position    int64
	readAt      time.Time
}

// OpenDirectory reads the hosts. Public is Terse's own address.
func OpenDirectory(ctx context.Context, db *models.DB, feed *invalidation.Feed, public *url.URL) (*Directory, error) {
	own, err := destination.Parse(public.String())
	if err != nil {
		return nil, fmt.Errorf("TERSE_BASE_URL: %w", err)
	}
	d := &Directory{Address: own, db: db, feed: feed, public: public}
	return d, d.load(ctx)
}

// bare is a host as it is stored: in lower case, with no port or final dot.
func bare(host string) string {
	host, _, _ = strings.Cut(host, ":")
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// Find returns the site that a Host header names, or nil for any other host.
func (d *Directory) Find(host string) *Site { return d.current.Load().sites[bare(host)] }

// Beneath reports whether a Host header names a subdomain of a custom host. Terse's own host is beneath none.
func (d *Directory) Beneath(host string) bool {
	sites := d.current.Load().sites
	if len(sites) == 0 || d.Own(host) {
		return false
	}
	host = bare(host)
	// No custom host is longer, so a huge header costs no more lookups.
	for i := max(0, len(host)-maxHostBytes-1); i < len(host); i++ {
		if host[i] == '.' && sites[host[i+1:]] != nil {
			return true
		}
	}
	return false
}

// Verified reports whether some workspace holds a host.
func (d *Directory) Verified(host string) bool {
	site := d.Find(host)
	return site != nil && site.WorkspaceID != 0
}

// Own reports whether a host is the one in Terse's public address.
func (d *Directory) Own(host string) bool { return bare(host) == d.Address.Host }

// Of lists a workspace's verified hosts in alphabetical order.
func (d *Directory) Of(workspaceID int64) []string {
	return slices.Clone(d.current.Load().byWorkspace[workspaceID])
}

// Authority is a custom host with the public port or, with none, Terse's own.
func (d *Directory) Authority(host string) string {
	if host == "" {
		return d.public.Host
	} else if port := d.public.Port(); port != "" {
		return net.JoinHostPort(host, port)
	}
	return host
}

// Origin is Authority with the scheme.
func (d *Directory) Origin(host string) string { return d.public.Scheme + "://" + d.Authority(host) }

// ShortURL is the address of a name on a custom host or, with none, on Terse's own.
func (d *Directory) ShortURL(host, name string) string {
	return d.public.Scheme + "://" + d.Authority(host) + "/" + slugs.Escape(name)
}

// Refresh reads the hosts again if the change feed has outdated them.
func (d *Directory) Refresh(ctx context.Context) error {
	if !d.outdated(d.current.Load()) {
		return nil
	}
	return d.load(ctx)
}

func (d *Directory) outdated(l *listing) bool {
	if len(l.sites) > 0 && d.db.Now().Sub(l.readAt) >= reloadAfter {
		return true
	}
	for _, site := range l.sites {
		if d.feed.Outdates(directoryKey, site.OwnerID, l.position) {
			return true
		}
	}
	return d.feed.Outdates(directoryKey, 0, l.position)
}

// unblocked is the SQL for one of the destinations of the domain d, unless a block stops it or its owner.
func unblocked(column string) string {
	return `coalesce((SELECT d.` + column + `_url
		FROM (SELECT 0 AS id, NULL AS control, d.` + column + `_site AS site, d.` + column + `_key AS match_key) l
		WHERE NOT ` + blocks.Stopped + `), '') AS ` + column
}

func (d *Directory) load(ctx context.Context) error {
	d.loading.Lock()
	defer d.loading.Unlock()
	l := &listing{sites: map[string]*Site{}, byWorkspace: map[int64][]string{}, readAt: d.db.Now()}
	var sites []*Site
	err := d.db.Poll(ctx, func(db *gorm.DB) (err error) {
		// The position comes first, so that the hosts are at least as new as it is.
		if l.position, err = invalidation.Latest(db); err != nil {
			return err
		}
		return db.Raw(`SELECT h.id, h.name, coalesce(w.id, 0) AS workspace_id, coalesce(w.owner_id, 0) AS owner_id, `+
			unblocked("root")+`, `+unblocked("not_found")+`,
			coalesce(d.apple_association, '') AS apple_association, coalesce(d.asset_links, '') AS asset_links
			FROM hosts h LEFT JOIN domains d ON d.host_id = h.id LEFT JOIN workspaces w ON w.id = d.workspace_id
			WHERE h.name <> ? ORDER BY h.name`, d.Address.Host).Scan(&sites).Error
	})
	if err != nil {
		return err
	}
	for _, site := range sites {
		site.Root, site.NotFound = location(site.Root), location(site.NotFound)
		l.sites[site.Name] = site
		l.byWorkspace[site.WorkspaceID] = append(l.byWorkspace[site.WorkspaceID], site.Name)
	}
	delete(l.byWorkspace, 0)
	d.current.Store(l)
	return nil
}

func location(text string) string {
	if text == "" {
		return ""
	}
	return destination.Location(text)
}

// publish tells every node that the transaction changes the directory. This one has it before Write returns.
func (d *Directory) publish(ctx context.Context, tx *models.Tx, more ...models.Change) {
	d.feed.Publish(tx, append(invalidation.Slugs(directoryKey), more...)...)
	// After a failure the directory is still outdated, so the next Refresh tries again.
	tx.AfterCommit(func() { _ = d.load(context.WithoutCancel(ctx)) })
}
