-- +goose Up
ALTER TABLE blocks ADD COLUMN threat TEXT NOT NULL DEFAULT '';
CREATE INDEX blocks_expiry ON blocks (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX links_checked ON links (checked_at);
CREATE INDEX link_days_recent ON link_days (day);

CREATE TABLE allowances (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    pattern    TEXT NOT NULL,
    anchor     TEXT NOT NULL,
    match_key  TEXT NOT NULL,
    reason     TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    UNIQUE (anchor, match_key)
);

CREATE TABLE service_states (
    name     TEXT PRIMARY KEY,
    problem  TEXT NOT NULL,
    asked_at DATETIME NOT NULL
);

CREATE TABLE feeds (
    id           INTEGER PRIMARY KEY,
    entries      INTEGER NOT NULL,
    problem      TEXT NOT NULL,
    due_at       DATETIME NOT NULL,
    refreshed_at DATETIME
);

-- No foreign key: with no index on feed_id, checking one would read the whole table inside a write.
CREATE TABLE feed_entries (
    hash    INTEGER NOT NULL,
    feed_id INTEGER NOT NULL,
    PRIMARY KEY (hash, feed_id)
) WITHOUT ROWID;

CREATE TABLE recheck_days (
    day         INTEGER PRIMARY KEY,
    calls       INTEGER NOT NULL,
    block_calls INTEGER NOT NULL
);
