-- +goose Up
-- Renaming also stops a node of 1.0.0 that is still running from folding: its clicks wait in its journal for a newer one.
ALTER TABLE link_quarters RENAME TO unmoved_quarters;

CREATE TABLE click_blocks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    day          INTEGER NOT NULL,
    first_at     INTEGER NOT NULL,
    last_at      INTEGER NOT NULL,
    first_link   INTEGER NOT NULL,
    last_link    INTEGER NOT NULL,
    row_count    INTEGER NOT NULL,
    clicks       INTEGER NOT NULL,
    bots         INTEGER NOT NULL,
    settled      BOOLEAN NOT NULL,
    checksum     INTEGER NOT NULL,
    content      BLOB NOT NULL
);
CREATE INDEX click_blocks_workspace ON click_blocks (workspace_id, day, last_at);
CREATE INDEX click_blocks_unsettled ON click_blocks (workspace_id, day) WHERE settled = FALSE;

CREATE TABLE deleted_links (
    link_id      INTEGER PRIMARY KEY,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    first_day    INTEGER NOT NULL,
    last_day     INTEGER NOT NULL
);
CREATE INDEX deleted_links_workspace ON deleted_links (workspace_id);

ALTER TABLE visitors ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visitors ADD COLUMN first_quarter INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visitors ADD COLUMN last_quarter INTEGER NOT NULL DEFAULT 0;

-- A link's conversions have no foreign key, because they are erased after it, in the background.
CREATE TABLE conversions (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    link_id      INTEGER NOT NULL,
    clicked_at   INTEGER NOT NULL,
    nonce        INTEGER NOT NULL,
    profile      TEXT,
    event        TEXT NOT NULL,
    external_id  TEXT NOT NULL,
    amount       INTEGER NOT NULL,
    currency     TEXT NOT NULL,
    dedupe_key   BLOB NOT NULL,
    created_at   DATETIME NOT NULL,
    UNIQUE (workspace_id, dedupe_key)
);
CREATE INDEX conversions_workspace ON conversions (workspace_id, created_at, id);
CREATE INDEX conversions_link ON conversions (link_id, clicked_at);
CREATE INDEX conversions_detail ON conversions (workspace_id, clicked_at) WHERE profile IS NOT NULL;

CREATE TABLE report_shares (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    kind         TEXT NOT NULL,
    name         TEXT NOT NULL,
    folded       TEXT NOT NULL,
    token        TEXT NOT NULL UNIQUE,
    created_by   INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    created_at   DATETIME NOT NULL,
    UNIQUE (workspace_id, kind, folded)
);
CREATE INDEX report_shares_maker ON report_shares (created_by);
