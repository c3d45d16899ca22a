-- +goose Up
CREATE TABLE watched_sites (
    id          INTEGER PRIMARY KEY,
    due_at      DATETIME NOT NULL,
    rests_until DATETIME NOT NULL
);
CREATE INDEX watched_sites_due ON watched_sites (due_at);

CREATE TABLE watched_pages (
    link_id       INTEGER PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    workspace_id  INTEGER NOT NULL,
    site_id       INTEGER NOT NULL,
    destination   TEXT NOT NULL,
    wants_title   BOOLEAN NOT NULL,
    due_at        DATETIME NOT NULL,
    checked_at    DATETIME,
    outcome       TEXT NOT NULL,
    failures      INTEGER NOT NULL,
    failing_since DATETIME,
    dead          BOOLEAN NOT NULL,
    told          BOOLEAN NOT NULL
);
CREATE INDEX watched_pages_due ON watched_pages (site_id, due_at, link_id DESC);
CREATE INDEX watched_pages_dead ON watched_pages (workspace_id, link_id) WHERE dead = TRUE;
