-- +goose Up
CREATE TABLE watched_sites (
    id          BIGINT PRIMARY KEY,
    due_at      TIMESTAMPTZ NOT NULL,
    rests_until TIMESTAMPTZ NOT NULL
);
CREATE INDEX watched_sites_due ON watched_sites (due_at);

CREATE TABLE watched_pages (
    link_id       BIGINT PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    workspace_id  BIGINT NOT NULL,
    site_id       BIGINT NOT NULL,
    destination   TEXT NOT NULL,
    wants_title   BOOLEAN NOT NULL,
    due_at        TIMESTAMPTZ NOT NULL,
    checked_at    TIMESTAMPTZ,
    outcome       TEXT NOT NULL,
    failures      BIGINT NOT NULL,
    failing_since TIMESTAMPTZ,
    dead          BOOLEAN NOT NULL,
    told          BOOLEAN NOT NULL
);
CREATE INDEX watched_pages_due ON watched_pages (site_id, due_at, link_id DESC);
CREATE INDEX watched_pages_dead ON watched_pages (workspace_id, link_id) WHERE dead = TRUE;
