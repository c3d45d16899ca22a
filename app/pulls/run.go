package pulls

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"terse/app/access"
	"terse/app/links"
	"terse/app/shlink"
	"terse/internal/panics"
	"terse/internal/sealed"
	"terse/internal/text"
	"terse/models"
)

const (
	// pageSize is the most links that one step takes.
	pageSize = links.MaxBatch
	// requestsAtOnce is gentle on a Shlink that is still serving its visitors.
	requestsAtOnce = 4
	// noticeableWait is a pause that is worth showing, and keeping through a crash.
	noticeableWait = 2 * time.Second
)

// run is one turn at a pull.
type run struct {
	*Service
	pull   models.Pull
	actor  access.Actor
	client *shlink.Client
	// claimed holds the workspace's domains by host, verified or not.
	claimed map[string]*models.Domain
}

func (s *Service) runTurn(ctx context.Context, pull models.Pull) (err error) {
	r := &run{Service: s, pull: pull, claimed: map[string]*models.Domain{}}
	if r.actor, err = s.accounts.Importer(ctx, pull.UserID, pull.WorkspaceID); err != nil {
		return err
	}
	r.actor.Unmetered = true // As with a file, the quota holds and the rate of creates does not.
	claimed, err := s.domains.List(ctx, r.actor)
	if err != nil {
		return err
	}
	for _, domain := range claimed {
		r.claimed[domain.Host] = domain
	}
	if err := r.connect(ctx); err != nil {
		return err
	}
	defer r.client.Close()
	steps := map[models.PullPhase]func(context.Context) error{
		models.PullLinks: r.bringLinks, models.PullVisits: r.bringVisits, models.PullCompare: r.compare,
	}
	for end := time.Now().Add(turnLength); err == nil && r.pull.Status == models.ImportRunning && time.Now().Before(end); {
		err = steps[r.pull.Phase](ctx)
	}
	return err
}

func (r *run) connect(ctx context.Context) error {
	secret, err := r.db.Secret(ctx, secretName)
	if err != nil {
		return err
	}
	key, err := sealed.Open(secret, r.pull.SealedKey)
	if err != nil {
		return err
	}
	r.client = shlink.NewClient(r.pull.Source, string(key), r.pull.AllowPrivate)
	r.client.Patient, r.client.OnWait = true, func(wait time.Duration) {
		if wait >= noticeableWait { // If this is not saved, the next turn is told to wait again.
			_ = r.db.Write(ctx, func(tx *models.Tx) error {
				return tx.Model(&models.Pull{}).Where("id = ?", r.pull.ID).UpdateColumn("waits_until", r.db.Now().Add(wait)).Error
			})
		}
	}
	return nil
}

// listed is a link in the source's list.
type listed struct {
	*shlink.ShortURL
	// host has no port, name has any base path of the Shlink, and address is the two together.
	host, name, address string
	// unread says what Shlink would not give of it, if anything.
	unread string
	// known is nil while no link here is tied to it.
	known *models.PulledLink
}

// listPage is a page of the source's list.
type listPage struct {
	links []*listed
	total int64
	last  bool
}

// list reads the page after some others.
func (r *run) list(ctx context.Context, pagesDone int64) (page listPage, err error) {
	// Two links with the same code may change places between two pages, so each pass cuts its pages elsewhere.
	const sizes = 11
	size := pageSize - (r.pull.ID*int64(len(phases))+int64(slices.Index(phases, r.pull.Phase)))%sizes
	found, err := r.client.Links(ctx, pagesDone+1, size)
	if err != nil {
		return page, err
	}
	page.total, page.last = found.Pagination.TotalItems, pagesDone+1 >= found.Pagination.PagesCount || len(found.Data) == 0
	if max(page.total, pagesDone*int64(len(found.Data))) > MaxLinks {
		return page, errTooLarge
	}
	for i := range found.Data {
		link := newListed(&found.Data[i])
		if !slices.ContainsFunc(page.links, func(other *listed) bool { return other.address == link.address }) {
			page.links = append(page.links, link)
		}
	}
	return page, r.recognise(r.db.Read(ctx), page.links)
}

func newListed(link *shlink.ShortURL) *listed {
	const longestAddress = 400
	_, address, _ := strings.Cut(link.ShortURL, "://")
	authority, path, _ := strings.Cut(address, "/")
	host, name := hostIn(authority), link.ShortCode
	if unescaped, _ := url.PathUnescape(path); strings.HasSuffix(unescaped, "/"+name) {
		name = unescaped
	}
	return &listed{ShortURL: link, host: host, name: name, address: text.Fit(host+"/"+name, longestAddress)}
}

// hostIn leaves out the port.
func hostIn(authority string) string {
	const longestHost = 253
	return text.Fit(strings.ToLower((&url.URL{Host: authority}).Hostname()), longestHost)
}

func (r *run) recognise(db *gorm.DB, page []*listed) error {
	byAddress := make(map[string]*listed, len(page))
	for _, link := range page {
		byAddress[link.address] = link
	}
	var rows []*models.PulledLink
	err := db.Where("workspace_id = ? AND address IN ?", r.pull.WorkspaceID, slices.Collect(maps.Keys(byAddress))).Find(&rows).Error
	for _, row := range rows {
		byAddress[row.Address].known = row
	}
	return err
}

func idsOf(page []*listed) (ids []int64) {
	for _, link := range page {
		if link.known != nil {
			ids = append(ids, link.known.LinkID)
		}
	}
	return ids
}

// linksHere are those tied to a page's, by id.
func (r *run) linksHere(ctx context.Context, page []*listed) (map[int64]*links.Link, error) {
	found, err := r.links.GetMany(ctx, r.actor, idsOf(page))
	here := make(map[int64]*links.Link, len(found))
	for _, link := range found {
		here[link.ID] = link
	}
	return here, err
}

// each asks the source for something of several links at once. One link for which it has no proper answer does not stop the others.
func (r *run) each(ctx context.Context, page []*listed, what string, ask func(ctx context.Context, i int) error) error {
	asking, ctx := errgroup.WithContext(ctx)
	asking.SetLimit(requestsAtOnce)
	for i, link := range page {
		asking.Go(func() error {
			err := panics.Catch(func() error { return ask(ctx, i) })
			odd, ofLink := errors.AsType[*shlink.OddAnswer](err)
			if !ofLink {
				return err
			}
			if link.unread = fmt.Sprintf("Shlink’s answer about its %s (%s) could not be used.", what, odd.Outcome); odd.ServerFailed {
				_, err = r.client.Links(ctx, 1, 1) // If this fails too, the fault is not the link's.
				return err
			}
			return nil
		})
	}
	return asking.Wait()
}

// count adds to the pull's figures, unless it has ended or another worker has moved it on.
func (r *run) count(tx *models.Tx, changes map[string]any) error {
	changed := tx.Model(&models.Pull{}).
		Where(running+" AND id = ? AND phase = ? AND pages_done = ?", r.pull.ID, r.pull.Phase, r.pull.PagesDone).Updates(changes)
	if changed.Error == nil && changed.RowsAffected == 0 {
		return errOvertaken
	}
	return changed.Error
}

func plus[N int | int64](column string, n N) clause.Expr { return gorm.Expr(column+" + ?", n) }

// advance commits some pages, of which page is the latest, with their changes to the figures.
func (r *run) advance(tx *models.Tx, pages, links int64, page listPage, changes map[string]any) error {
	next := r.pull
	next.PagesDone, next.LinksDone = next.PagesDone+pages, next.LinksDone+links
	if page.last && next.Phase == models.PullCompare {
		next.Status, changes["sealed_key"] = models.ImportDone, nil
	} else if page.last {
		next.Phase, next.PagesDone, next.LinksDone = phases[slices.Index(phases, next.Phase)+1], 0, 0
	}
	maps.Copy(changes, map[string]any{
		"status": next.Status, "phase": next.Phase, "pages_done": next.PagesDone, "links_done": next.LinksDone, "source_links": page.total,
	})
	tx.AfterCommit(func() { r.pull = next })
	return r.count(tx, changes)
}

// differ notes how a link differs. With more, it adds to what is noted of that link, and otherwise it gives way to that.
func (r *run) differ(tx *models.Tx, reasons map[string]string, more bool) error {
	rows := make([]models.PullDifference, 0, len(reasons))
	for address, reason := range reasons {
		rows = append(rows, models.PullDifference{PullID: r.pull.ID, Address: address, Reason: text.Flatten(reason)})
	}
	conflict := clause.OnConflict{Columns: []clause.Column{{Name: "pull_id"}, {Name: "address"}}, DoNothing: !more}
	if more {
		conflict.DoUpdates = clause.Assignments(map[string]any{"reason": gorm.Expr("pull_differences.reason || ' ' || excluded.reason")})
	}
	return tx.Clauses(conflict).CreateInBatches(rows, rowsPerStatement).Error
}

const rowsPerStatement = 25
