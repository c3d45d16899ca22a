// Storage fills a PostgreSQL of its own with links and clicks, and prints the bytes that each takes.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"os/signal"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"terse/app/clicks/folding"
	"terse/app/demo"
	"terse/app/visitor"
	"terse/models"
	"terse/tests/programs"
)

const (
	linksPerWorkspace = 100
	linksAtOnce       = 100_000
	clicksAtOnce      = 20_000
)

type options struct {
	Links  []int64 `default:"1000000,10000000" help:"The sizes to measure at, smallest first, each a multiple of 100,000."`
	Clicks int     `default:"500000" help:"Clicks to fold at each size, over one day."`
}

func main() {
	var opts options
	command := kong.Parse(&opts, kong.Name("storage"))
	command.FatalIfErrorf(run(opts))
}

func run(opts options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	server, err := programs.StartPostgres("fsync = off\nfull_page_writes = off\nshared_buffers = 2GB\nmax_wal_size = 2GB\n" +
		"wal_level = minimal\nmax_wal_senders = 0\n")
	if err != nil {
		return err
	}
	defer server.Remove()
	db, err := models.Open(ctx, models.Options{URL: server.URL("postgres"), Connections: 6, Now: time.Now})
	if err != nil {
		return err
	}
	defer db.Close()

	fmt.Print("| Links | Bytes a link | Bytes a click, with detail | Bytes a click, after detail is erased |\n| ---: | ---: | ---: | ---: |\n")
	var made int64
	for _, links := range opts.Links {
		for ; made < links; made += linksAtOnce {
			if err := addLinks(ctx, db, made); err != nil {
				return err
			}
		}
		m := meter{ctx: ctx, db: db}
		linkBytes := m.bytes("links", "slugs")
		m.exec("TRUNCATE click_totals, link_days, workspace_days, click_blocks")
		if err := addClicks(ctx, db, links, opts.Clicks); err != nil {
			return err
		}
		detailed := m.bytes("click_totals", "link_days", "workspace_days", "click_blocks")
		m.exec("UPDATE link_days SET detail = NULL", "UPDATE workspace_days SET detail = NULL", "VACUUM FULL link_days, workspace_days")
		bare := m.bytes("click_totals", "link_days", "workspace_days")
		if m.err != nil {
			return m.err
		}
		fmt.Printf("| %s | %d | %d | %d |\n", humanize.Comma(links), linkBytes/links, detailed/int64(opts.Clicks), bare/int64(opts.Clicks))
	}
	return nil
}

// addLinks writes in SQL what plain creates on the free tier would, with every index in place. Destinations have 100 bytes.
func addLinks(ctx context.Context, db *models.DB, made int64) error {
	m := meter{ctx: ctx, db: db}
	firstOwner, lastOwner := made/linksPerWorkspace+1, (made+linksAtOnce)/linksPerWorkspace
	m.exec(
		fmt.Sprintf(`INSERT INTO users (id, email, name, tier_id, url_count, admin, time_zone, created_at)
			SELECT n, '', '', 1, 0, FALSE, '', now() FROM generate_series(%d, %d) n ON CONFLICT DO NOTHING`, firstOwner, lastOwner),
		fmt.Sprintf(`INSERT INTO workspaces (id, owner_id, name, created_at)
			SELECT n, n, '', now() FROM generate_series(%d, %d) n ON CONFLICT DO NOTHING`, firstOwner, lastOwner),
		fmt.Sprintf(`WITH made AS (
			INSERT INTO links (id, workspace_id, domain_id, code, aliased, destination, site, match_key, title, labels, repeat_key,
				holds_slot, expires_at, checked_at, created_at, updated_at)
			SELECT n, 1 + floor(random() * %d), 0, code, FALSE, 'https://www.' || site || '.com/' || path, 'com.' || site || '.',
				'com.' || site || '.www./' || path, '', lower(code) || E'\n', decode(md5(path), 'hex'),
				TRUE, clock_timestamp() + interval '30 days', clock_timestamp(), now(), now()
			FROM generate_series(%d::bigint, %d) n, LATERAL (SELECT
				substr(encode(decode(md5(n::text), 'hex'), 'base64'), 1, 6) AS code,
				'site' || lpad((n * 7919 %% 100000)::text, 6, '0') AS site,
				md5(n::text) || '/' || md5((-n)::text) || '-ref=web' AS path) parts
			RETURNING id, workspace_id, code)
			INSERT INTO slugs (domain_id, folded, name, kind, link_id, workspace_id, position)
			SELECT 0, lower(code), code, 'code', id, workspace_id, 0 FROM made ON CONFLICT DO NOTHING`, lastOwner, made+1, made+linksAtOnce),
	)
	return m.err
}

// addClicks folds one day of clicks, with Zipf popularity, through Terse's own code.
func addClicks(ctx context.Context, db *models.DB, links int64, clicks int) error {
	random := rand.New(rand.NewPCG(1, 2))
	popularity := rand.NewZipf(random, 1.01, 1, uint64(links-1))
	folder, start := folding.New(db, visitor.New(), slog.Default()), time.Now().Truncate(24*time.Hour).AddDate(0, 0, -1)
	for done := 0; done < clicks; {
		batch := folder.NewBatch()
		for end := min(done+clicksAtOnce, clicks); done < end; done++ {
			at := start.Add(24 * time.Hour / time.Duration(clicks) * time.Duration(done))
			batch.AddSample(int64(popularity.Uint64())+1, at, new(demo.SampleProfile(random)), true)
		}
		if err := db.Write(ctx, batch.Store); err != nil {
			return err
		}
		// Autovacuum would have had an hour for this.
		if err := db.Read(ctx).Exec("VACUUM ANALYZE click_totals, link_days, workspace_days, click_blocks").Error; err != nil {
			return err
		}
	}
	if err := folding.NewCompactor(db, folding.NewRepairer(db, slog.Default())).Merge(ctx); err != nil {
		return err
	}
	// The next day's small blocks would use the room that these have left.
	return db.Read(ctx).Exec("VACUUM FULL click_blocks").Error
}

// meter keeps its first error.
type meter struct {
	ctx context.Context
	db  *models.DB
	err error
}

func (m *meter) exec(statements ...string) {
	for _, statement := range statements {
		if m.err == nil {
			_, m.err = m.db.Read(m.ctx).ConnPool.ExecContext(m.ctx, statement)
		}
	}
}

// bytes counts tables with their partitions and indexes.
func (m *meter) bytes(tables ...string) (bytes int64) {
	if m.err == nil {
		m.err = m.db.Read(m.ctx).Raw(`SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
			WHERE relkind = 'r' AND regexp_replace(relname, '_\d+$', '') IN ?`, tables).Scan(&bytes).Error
	}
	return bytes
}
