package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"terse/models"
)

const nginxConfig = `daemon off;
worker_processes auto;
pid nginx.pid;
error_log /dev/null;
events {}
http {
	access_log off;
	keepalive_requests 100000000;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	map_hash_max_size 262144;
	map_hash_bucket_size 128;
	map $uri $destination {
%s	}
	server {
		listen %s reuseport;
		if ($destination = "") { return 404; }
		add_header Cache-Control no-store;
		return 302 $destination;
	}
}
`

func (b *bench) serveNginx(links []models.Link) (*process, error) {
	// A map ignores case, and refuses two codes that differ only by it.
	var entries strings.Builder
	listed := map[string]bool{}
	for _, link := range links {
		if folded := strings.ToLower(link.Code); !listed[folded] {
			listed[folded] = true
			fmt.Fprintf(&entries, "\t\t/%s %q;\n", link.Code, link.Destination)
		}
	}
	return b.serve(func(address string) (*exec.Cmd, error) {
		config := filepath.Join(b.scratch, "nginx.conf")
		return b.command(nil, "nginx", "-p", b.scratch, "-c", config),
			os.WriteFile(config, fmt.Appendf(nil, nginxConfig, &entries, address), 0o600)
	})
}

// serveBareProcess runs this program again, so that the baseline has a process of its own as the others do.
func (b *bench) serveBareProcess(links []models.Link) (*process, error) {
	destinations := map[string]string{}
	for _, link := range links {
		destinations["/"+link.Code] = link.Destination
	}
	encoded, err := json.Marshal(destinations)
	if err != nil {
		return nil, err
	}
	return b.serve(func(address string) (*exec.Cmd, error) {
		file := filepath.Join(b.scratch, "bare.json")
		return b.command(nil, os.Args[0], "--bare", address, "--bare", file), os.WriteFile(file, encoded, 0o600)
	})
}

func serveBare(address, file string) error {
	encoded, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var destinations map[string]string
	if err := json.Unmarshal(encoded, &destinations); err != nil {
		return err
	}
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		destination, found := destinations[r.URL.Path]
		if !found {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		w.Header().Set("Location", destination)
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(http.StatusFound)
	}))
}
