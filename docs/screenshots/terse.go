package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
)

// shownHost is the one that the manual names. Terse listens on a free port, so that a server already on 8080 is left alone.
const shownHost = "localhost:8080"

var printedLink = regexp.MustCompile(`http://` + shownHost + `/\S+`)

// terse is a server with data of its own.
type terse struct {
	binary, folder, address string
	// firstAdmin is the link that it printed on starting.
	firstAdmin string
	process    *exec.Cmd
}

func build(ctx context.Context, folder string) (string, error) {
	binary := filepath.Join(folder, "terse.exe") // Windows needs the suffix, and no other system minds it.
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building Terse: %w\n%s", err, output)
	}
	return binary, nil
}

func start(ctx context.Context, binary, folder string) (*terse, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	t := &terse{binary: binary, folder: folder, address: free.Addr().String()}
	if err := free.Close(); err != nil {
		return nil, err
	}

	t.process = t.command(ctx, "serve")
	var log strings.Builder
	t.process.Stderr = &log
	output, err := t.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := t.process.Start(); err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if t.firstAdmin = printedLink.FindString(lines.Text()); t.firstAdmin != "" {
			return t, nil
		}
	}
	t.stop()
	return nil, fmt.Errorf("the server printed no link for the first admin:\n%s", &log)
}

// stop need not be gentle, since the data is thrown away.
func (t *terse) stop() {
	_ = t.process.Process.Kill()
	_ = t.process.Wait()
}

// command drops the caller's own settings, which could put the sample data into a real database.
func (t *terse) command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, t.binary, arguments...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "TERSE_") || name == "DATABASE_URL" || name == "REDIS_URL"
	})
	command.Env = append(command.Env,
		"TERSE_DATA_DIR="+filepath.Join(t.folder, "data"), "TERSE_LISTEN="+t.address, "TERSE_BASE_URL=http://"+shownHost)
	return command
}

// demo fills the sample account, and returns the link that signs in to it.
func (t *terse) demo(ctx context.Context) (string, error) {
	output, err := t.command(ctx, "demo").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("terse demo: %w\n%s", err, output)
	}
	link := printedLink.Find(output)
	if link == nil {
		return "", errors.New("terse demo printed no link")
	}
	return string(link), nil
}

// visit requests the short link in an anchor. It stops at the redirect, so that nothing leaves this computer.
func (t *terse) visit(anchor string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		path, err := chromedp.Run(ctx, chromedp.JavascriptAttribute[string](chromedp.CSS(anchor), "pathname"))
		if err != nil {
			return err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+t.address+path, nil)
		if err != nil {
			return err
		}
		request.Host = shownHost
		request.Header.Set("User-Agent", userAgent)
		response, err := http.DefaultTransport.RoundTrip(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusFound {
			return fmt.Errorf("visiting %s: %s", path, response.Status)
		}
		return nil
	})
}
