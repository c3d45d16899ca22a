package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"terse/app/demo"
	"terse/app/links"
	"terse/models"
)

// sample is a data folder that `terse demo` has filled, or its copy on PostgreSQL.
type sample struct {
	dir, databaseURL string

	key   string
	links []models.Link
}

// sample makes the data, unless an earlier part or run has.
func (b *bench) sample(linkCount, clicks int) (s sample, err error) {
	s.dir = filepath.Join(b.opts.Dir, fmt.Sprintf("%d-links-%d-clicks", linkCount, clicks))
	settings := []string{"TERSE_DATA_DIR=" + s.dir}
	if _, err := os.Stat(s.dir); err != nil {
		if _, err := b.output(settings, b.binary, "demo", "--links", strconv.Itoa(linkCount), "--clicks", strconv.Itoa(clicks)); err != nil {
			return s, errors.Join(err, os.RemoveAll(s.dir))
		}
	}
	if s.key, err = b.output(settings, b.binary, "key", "create", demo.Email); err != nil {
		return s, err
	}
	db, err := models.Open(b.ctx, models.Options{DataDir: s.dir, Now: time.Now})
	if err != nil {
		return s, err
	}
	// A node would do this in its first minutes, and disturb what is measured.
	err = links.NewIndexer(db).Work(b.ctx)
	return s, errors.Join(err, db.Read(b.ctx).Select("id", "code", "destination").Order("id").Find(&s.links).Error, db.Close())
}

// node is Terse, serving a sample. On SQLite it has a fresh copy.
type node struct {
	*process
	bench    *bench
	settings []string
	key      string
	dir      string
}

func (b *bench) serveTerse(s sample, settings ...string) (*node, error) {
	return b.serveTerseAs([]string{b.binary}, s, settings...)
}

func (b *bench) serveTerseAs(command []string, s sample, settings ...string) (n *node, err error) {
	n = &node{bench: b, key: s.key}
	if n.dir, err = os.MkdirTemp(b.scratch, "data"); err != nil {
		return nil, err
	}
	if s.databaseURL != "" {
		settings = append(settings, "DATABASE_URL="+s.databaseURL)
	} else if err := os.CopyFS(n.dir, os.DirFS(s.dir)); err != nil {
		return nil, err
	}
	// Otherwise the first sync of the run would pay for writing the copy.
	if _, err := b.output(nil, "sync", "--file-system", n.dir); err != nil {
		return nil, err
	}
	n.process, err = b.serve(func(address string) (*exec.Cmd, error) {
		n.settings = append([]string{
			"TERSE_DATA_DIR=" + n.dir, "TERSE_LISTEN=" + address, "TERSE_BASE_URL=http://" + address, "TERSE_RATE_LIMITS=false",
		}, settings...)
		return b.command(n.settings, command[0], command[1:]...), nil
	})
	return n, err
}

func (n *node) stop() {
	n.process.stop()
	_ = os.RemoveAll(n.dir)
}

// fetch requires a 200.
func (n *node) fetch(path string, header http.Header) ([]byte, error) {
	status, body, err := get(n.bench.ctx, "http://"+n.address+path, header)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("%s answered %d: %.200s", path, status, body)
	}
	return body, err
}

func (n *node) bearer() http.Header { return http.Header{"Authorization": {"Bearer " + n.key}} }

func (n *node) clicks(path string) (int, error) {
	body, err := n.fetch(path, n.bearer())
	if err != nil {
		return 0, err
	}
	var stats struct{ Clicks int }
	err = json.Unmarshal(body, &stats)
	return stats.Clicks, err
}

// session signs in as a browser would, and returns its cookies.
func (n *node) session() (http.Header, error) {
	link, err := n.bench.output(n.settings, n.bench.binary, "login-link", demo.Email)
	if err != nil {
		return nil, err
	}
	response, _, err := send(n.bench.ctx, http.MethodPost, link, http.Header{"Sec-Fetch-Site": {"same-origin"}}, nil)
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	for _, line := range response.Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil {
			header.Add("Cookie", cookie.Name+"="+cookie.Value)
		}
	}
	return header, nil
}

func get(ctx context.Context, url string, header http.Header) (status int, body []byte, err error) {
	_, answer, err := send(ctx, http.MethodGet, url, header, nil)
	return answer.status, answer.body, err
}

type answer struct {
	status int
	body   []byte
}

// send never follows a redirect, which would leave loopback.
func send(ctx context.Context, method, url string, header http.Header, content io.Reader) (http.Header, answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, content)
	if err != nil {
		return nil, answer{}, err
	}
	if header != nil {
		request.Header = header
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return response.Header, answer{status: response.StatusCode, body: body}, err
}
