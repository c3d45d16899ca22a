package main

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"

	"terse/tests/programs"
)

// host stands for one of the database's machines, which runs etcd, Patroni and PostgreSQL.
type host struct {
	name, dir                       string
	postgres, etcdClients, etcdPeer string
	etcdVariables                   []string
	etcd                            *programs.Process
	patroni                         programs.Patroni
}

func newHost(parent, name string) (*host, error) {
	h := &host{name: name, dir: filepath.Join(parent, name)}
	h.patroni.Dir = h.dir
	return h, errors.Join(os.Mkdir(h.dir, 0o700), pickAddresses(&h.postgres, &h.etcdClients, &h.etcdPeer, &h.patroni.APIAddress))
}

func (h *host) configure(etcdPeers, etcdClients, password string) (err error) {
	h.etcdVariables, err = deployedVariables("deploy/etcd.env", map[string]string{
		"ETCD_NAME":                        h.name,
		"ETCD_LISTEN_CLIENT_URLS":          "http://" + h.etcdClients,
		"ETCD_ADVERTISE_CLIENT_URLS":       "http://" + h.etcdClients,
		"ETCD_LISTEN_PEER_URLS":            "http://" + h.etcdPeer,
		"ETCD_INITIAL_ADVERTISE_PEER_URLS": "http://" + h.etcdPeer,
		"ETCD_INITIAL_CLUSTER":             etcdPeers,
		"ETCD_DATA_DIR":                    filepath.Join(h.dir, "etcd"),
	})
	if err != nil {
		return err
	}
	h.patroni.Variables, err = deployedVariables("deploy/postgres/patroni.env", map[string]string{
		"PATRONI_NAME":                       h.name,
		"PATRONI_POSTGRESQL_LISTEN":          h.postgres,
		"PATRONI_POSTGRESQL_CONNECT_ADDRESS": h.postgres,
		"PATRONI_RESTAPI_LISTEN":             h.patroni.APIAddress,
		"PATRONI_RESTAPI_CONNECT_ADDRESS":    h.patroni.APIAddress,
		"PATRONI_ETCD_HOSTS":                 etcdClients,
		"PATRONI_POSTGRESQL_BIN_DIR":         programs.FindPostgres(),
		"PATRONI_POSTGRESQL_DATA_DIR":        filepath.Join(h.dir, "data"),
		"PATRONI_POSTGRESQL_PGPASS":          filepath.Join(h.dir, "pgpass"),
		"PATRONI_SUPERUSER_PASSWORD":         password,
		"PATRONI_REPLICATION_PASSWORD":       password,
		"PATRONI_RESTAPI_PASSWORD":           password,
	})
	if err != nil {
		return err
	}
	h.patroni.Configuration, err = os.ReadFile("deploy/postgres/patroni.yml")
	return err
}

func (h *host) start() (err error) {
	if h.etcd, err = programs.StartEtcd(h.dir, h.etcdVariables, h.etcdPeer); err != nil {
		return err
	}
	return h.patroni.Start()
}

func (h *host) plays(ctx context.Context, role string) bool {
	return send(ctx, http.MethodGet, h.patroni.APIAddress, role, "", nil).status == http.StatusOK
}

func (h *host) kill() error {
	err := h.patroni.Kill()
	h.etcd.Kill()
	return err
}

func (h *host) freeze() error { return errors.Join(h.patroni.Freeze(), h.etcd.Freeze()) }

func (h *host) thaw() error { return errors.Join(h.patroni.Thaw(), h.etcd.Thaw()) }

func (h *host) stop() {
	h.patroni.Stop()
	if h.etcd != nil {
		h.etcd.Kill()
	}
}
