-- +goose Up
CREATE TABLE imported_visits (
    link_id INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE,
    mark    INTEGER NOT NULL,
    PRIMARY KEY (link_id, mark)
) WITHOUT ROWID;

CREATE TABLE pulls (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id  INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    user_id       INTEGER REFERENCES users (id) ON DELETE SET NULL,
    source        TEXT NOT NULL,
    sealed_key    BLOB,
    allow_private BOOLEAN NOT NULL,
    status        TEXT NOT NULL,
    failure       TEXT NOT NULL,
    phase         TEXT NOT NULL,
    pages_done    INTEGER NOT NULL,
    links_done    INTEGER NOT NULL,
    source_links  INTEGER NOT NULL,
    source_visits INTEGER NOT NULL,
    created       INTEGER NOT NULL,
    updated       INTEGER NOT NULL,
    added_visits  INTEGER NOT NULL,
    links_here    INTEGER NOT NULL,
    visits_here   INTEGER NOT NULL,
    notes         TEXT NOT NULL,
    waits_until   DATETIME NOT NULL,
    leased_until  DATETIME NOT NULL,
    created_at    DATETIME NOT NULL,
    updated_at    DATETIME NOT NULL
);
CREATE INDEX pulls_workspace ON pulls (workspace_id, id);
CREATE INDEX pulls_user ON pulls (user_id);
CREATE UNIQUE INDEX pulls_running ON pulls (workspace_id) WHERE status = 'running';

CREATE TABLE pull_differences (
    pull_id INTEGER NOT NULL REFERENCES pulls (id) ON DELETE CASCADE,
    address TEXT NOT NULL,
    reason  TEXT NOT NULL,
    PRIMARY KEY (pull_id, address)
);

CREATE TABLE pulled_links (
    link_id      INTEGER PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL,
    address      TEXT NOT NULL,
    host         TEXT NOT NULL,
    pull_id      INTEGER NOT NULL,
    used_there   INTEGER NOT NULL,
    digests      BLOB
);
-- The address comes first, or a planner that takes a workspace to be small would read all of its rows for each page.
CREATE UNIQUE INDEX pulled_links_address ON pulled_links (address, workspace_id);
