-- +goose Up
ALTER TABLE links ADD COLUMN notes TEXT NOT NULL DEFAULT '';
-- created_by and user_id have no foreign key: they outlive the account, whose id is never given again.
ALTER TABLE links ADD COLUMN created_by INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN control TEXT;
ALTER TABLE links ADD COLUMN used_clicks INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reports ADD COLUMN other_urls TEXT NOT NULL DEFAULT '[]';

-- A search reads only this index. Fetching each row took most of its time.
DROP INDEX links_workspace;
CREATE INDEX links_workspace ON links (workspace_id, id, destination, labels);

CREATE TABLE link_detours (
    link_id   INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    site      TEXT NOT NULL,
    match_key TEXT NOT NULL,
    PRIMARY KEY (link_id, position)
) WITHOUT ROWID;
CREATE INDEX link_detours_site ON link_detours (site);

CREATE TABLE link_edits (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    link_id    INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE,
    user_id    INTEGER NOT NULL,
    changes    TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE INDEX link_edits_link ON link_edits (link_id, id);
