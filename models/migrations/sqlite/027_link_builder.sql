-- +goose Up
ALTER TABLE links ADD COLUMN archived BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX links_archived ON links (workspace_id, id) WHERE archived = TRUE;

-- The links up to this id still have the labels of 1.0.0.
INSERT INTO counters (name, value) SELECT 'relabel', id FROM links ORDER BY id DESC LIMIT 1;

CREATE TABLE tag_colors (
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    folded       TEXT NOT NULL,
    color        TEXT NOT NULL,
    PRIMARY KEY (workspace_id, folded)
);

CREATE TABLE utm_templates (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    name         TEXT NOT NULL,
    folded       TEXT NOT NULL,
    parameters   TEXT NOT NULL,
    UNIQUE (workspace_id, folded)
);

CREATE TABLE preview_images (
    token        TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    used_at      DATETIME NOT NULL,
    content      BLOB NOT NULL
);
CREATE INDEX preview_images_workspace ON preview_images (workspace_id, used_at);
ALTER TABLE links ADD COLUMN preview_image TEXT NOT NULL DEFAULT '';
CREATE INDEX links_preview_image ON links (preview_image) WHERE preview_image <> '';
ALTER TABLE reports ADD COLUMN preview_title TEXT NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN preview_description TEXT NOT NULL DEFAULT '';
ALTER TABLE reports ADD COLUMN preview_image TEXT NOT NULL DEFAULT '';
CREATE INDEX reports_preview_image ON reports (preview_image) WHERE preview_image <> '';

CREATE TABLE qr_styles (
    workspace_id INTEGER PRIMARY KEY REFERENCES workspaces (id) ON DELETE CASCADE,
    color        TEXT NOT NULL,
    background   TEXT NOT NULL,
    logo         BLOB
);

ALTER TABLE domains ADD COLUMN apple_association TEXT NOT NULL DEFAULT '';
ALTER TABLE domains ADD COLUMN asset_links TEXT NOT NULL DEFAULT '';
