-- +goose Up
ALTER TABLE watched_pages ADD COLUMN alternate BIGINT NOT NULL DEFAULT 0;
ALTER TABLE watched_pages DROP CONSTRAINT watched_pages_pkey, ADD PRIMARY KEY (link_id, alternate);

ALTER TABLE link_detours ADD COLUMN watched BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX link_detours_unwatched ON link_detours (link_id) WHERE watched = FALSE;
