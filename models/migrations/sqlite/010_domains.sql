-- +goose Up
-- A host is never deleted: its id is the domain_id of slugs, whose tombstones outlive any claim.
CREATE TABLE hosts (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE
);

-- A domain is one workspace's claim to a host. Only the verified one has a host_id.
CREATE TABLE domains (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id   INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    host           TEXT NOT NULL,
    token          TEXT NOT NULL,
    host_id        INTEGER UNIQUE REFERENCES hosts (id),
    root_url       TEXT NOT NULL,
    root_site      TEXT NOT NULL,
    root_key       TEXT NOT NULL,
    not_found_url  TEXT NOT NULL,
    not_found_site TEXT NOT NULL,
    not_found_key  TEXT NOT NULL,
    check_at       DATETIME NOT NULL,
    created_at     DATETIME NOT NULL,
    UNIQUE (workspace_id, host)
);
CREATE INDEX domains_pending ON domains (check_at) WHERE host_id IS NULL;

CREATE TABLE certificate_files (
    path       TEXT PRIMARY KEY,
    content    BLOB NOT NULL,
    updated_at DATETIME NOT NULL
);

CREATE TABLE certificate_locks (
    name       TEXT PRIMARY KEY,
    holder     TEXT NOT NULL,
    expires_at DATETIME NOT NULL
);
