-- +goose Up
ALTER TABLE watched_pages RENAME TO watched_destinations;
CREATE TABLE watched_pages (
    link_id       INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE,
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
    told          BOOLEAN NOT NULL,
    alternate     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (link_id, alternate)
);
INSERT INTO watched_pages SELECT *, 0 FROM watched_destinations;
DROP TABLE watched_destinations;
CREATE INDEX watched_pages_due ON watched_pages (site_id, due_at, link_id DESC);
CREATE INDEX watched_pages_dead ON watched_pages (workspace_id, link_id) WHERE dead = TRUE;

ALTER TABLE link_detours ADD COLUMN watched BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX link_detours_unwatched ON link_detours (link_id) WHERE watched = FALSE;
