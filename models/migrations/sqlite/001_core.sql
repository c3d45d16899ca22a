-- +goose Up
CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
);

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
);
INSERT INTO counters (name, value) VALUES ('changes', 0);

CREATE TABLE tiers (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE,
    max_links     INTEGER NOT NULL,
    lifetime_days INTEGER NOT NULL,
    create_rate   INTEGER NOT NULL,
    detail_days   INTEGER NOT NULL,
    listed        BOOLEAN NOT NULL
);
INSERT INTO tiers (name, max_links, lifetime_days, create_rate, detail_days, listed)
VALUES ('free', 10, 30, 20, 30, TRUE), ('premium', 10000, 0, 200, 730, TRUE);

CREATE TABLE users (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    email        TEXT NOT NULL,
    email_key    TEXT UNIQUE,
    name         TEXT NOT NULL,
    tier_id      INTEGER NOT NULL REFERENCES tiers (id),
    url_count    INTEGER NOT NULL CHECK (url_count >= 0),
    link_limit   INTEGER,
    admin        BOOLEAN NOT NULL,
    time_zone    TEXT NOT NULL,
    suspended_at DATETIME,
    created_at   DATETIME NOT NULL
);
CREATE INDEX users_tier ON users (tier_id);

CREATE TABLE identities (
    provider   TEXT NOT NULL,
    subject    TEXT NOT NULL,
    user_id    INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    created_at DATETIME NOT NULL,
    PRIMARY KEY (provider, subject)
);
CREATE INDEX identities_user ON identities (user_id);

CREATE TABLE workspaces (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    owner_id   INTEGER NOT NULL REFERENCES users (id),
    name       TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE INDEX workspaces_owner ON workspaces (owner_id);

CREATE TABLE sessions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash   BLOB NOT NULL UNIQUE,
    user_id      INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    user_agent   TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    expires_at   DATETIME NOT NULL
);
CREATE INDEX sessions_user ON sessions (user_id);
CREATE INDEX sessions_expiry ON sessions (expires_at);

CREATE TABLE login_links (
    token_hash BLOB PRIMARY KEY,
    user_id    INTEGER REFERENCES users (id) ON DELETE CASCADE,
    expires_at DATETIME NOT NULL
);

CREATE TABLE api_keys (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash   BLOB NOT NULL UNIQUE,
    user_id      INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    name         TEXT NOT NULL,
    prefix       TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    last_used_at DATETIME
);
CREATE INDEX api_keys_user ON api_keys (user_id);

CREATE TABLE links (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id     INTEGER NOT NULL REFERENCES workspaces (id),
    domain_id        INTEGER NOT NULL,
    code             TEXT NOT NULL,
    aliased          BOOLEAN NOT NULL,
    destination      TEXT NOT NULL,
    site             TEXT NOT NULL,
    match_key        TEXT NOT NULL,
    title            TEXT NOT NULL,
    labels           TEXT NOT NULL,
    repeat_key       BLOB,
    holds_slot       BOOLEAN NOT NULL,
    requested_expiry DATETIME,
    expires_at       DATETIME,
    checked_at       DATETIME NOT NULL,
    created_at       DATETIME NOT NULL,
    updated_at       DATETIME NOT NULL
);
CREATE INDEX links_workspace ON links (workspace_id, id);
CREATE UNIQUE INDEX links_repeat ON links (workspace_id, repeat_key) WHERE repeat_key IS NOT NULL;
CREATE INDEX links_expiry ON links (holds_slot, expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX links_workspace_expiry ON links (workspace_id, holds_slot, expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE link_tags (
    link_id      INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE,
    folded       TEXT NOT NULL,
    name         TEXT NOT NULL,
    position     INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    PRIMARY KEY (link_id, folded)
) WITHOUT ROWID;
CREATE INDEX link_tags_workspace ON link_tags (workspace_id, folded, link_id);

-- A slug with no link is a tombstone. It has no foreign key, because it outlives its workspace.
CREATE TABLE slugs (
    domain_id    INTEGER NOT NULL,
    folded       TEXT NOT NULL,
    name         TEXT NOT NULL,
    kind         TEXT NOT NULL,
    link_id      INTEGER,
    workspace_id INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    PRIMARY KEY (domain_id, folded, name)
) WITHOUT ROWID;
CREATE INDEX slugs_link ON slugs (link_id) WHERE link_id IS NOT NULL;

CREATE TABLE blocks (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    scope      TEXT NOT NULL,
    pattern    TEXT NOT NULL,
    anchor     TEXT NOT NULL,
    match_key  TEXT NOT NULL,
    source     TEXT NOT NULL,
    reason     TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    UNIQUE (anchor, match_key, source)
);

CREATE TABLE changes (
    position   INTEGER PRIMARY KEY,
    kind       TEXT NOT NULL,
    domain_id  INTEGER NOT NULL,
    folded     TEXT NOT NULL,
    owner_id   INTEGER NOT NULL,
    created_at DATETIME NOT NULL
);

CREATE TABLE journals (
    id      TEXT PRIMARY KEY,
    segment INTEGER NOT NULL
);

CREATE TABLE click_totals (
    link_id INTEGER PRIMARY KEY,
    clicks  INTEGER NOT NULL
);

CREATE TABLE link_days (
    id     INTEGER NOT NULL,
    day    INTEGER NOT NULL,
    series BLOB NOT NULL,
    detail BLOB,
    PRIMARY KEY (id, day)
);

CREATE TABLE workspace_days (
    id     INTEGER NOT NULL,
    day    INTEGER NOT NULL,
    series BLOB NOT NULL,
    detail BLOB,
    PRIMARY KEY (id, day)
);
CREATE INDEX workspace_days_detail ON workspace_days (day) WHERE detail IS NOT NULL;

CREATE TABLE link_quarters (
    link_id      INTEGER NOT NULL,
    quarter      INTEGER NOT NULL,
    workspace_id INTEGER NOT NULL,
    profiles     BLOB NOT NULL,
    PRIMARY KEY (link_id, quarter)
);
CREATE INDEX link_quarters_workspace ON link_quarters (workspace_id, quarter);

CREATE TABLE visitor_keys (
    day   INTEGER PRIMARY KEY,
    value BLOB NOT NULL
);

CREATE TABLE visitors (
    mark INTEGER PRIMARY KEY
);
