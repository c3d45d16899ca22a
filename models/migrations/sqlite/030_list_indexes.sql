-- +goose Up
-- A new link enters the costly indexes later, in the background, so that a create does not pay for them.
ALTER TABLE links ADD COLUMN in_indexes BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX links_waiting ON links (workspace_id, id) WHERE in_indexes = FALSE;
CREATE INDEX links_code ON links (workspace_id, lower(code), id) WHERE in_indexes = TRUE;
CREATE INDEX links_text ON links (workspace_id, id, domain_id, archived, expires_at, destination, labels) WHERE in_indexes = TRUE;
CREATE INDEX links_target ON links (workspace_id, site, match_key) WHERE in_indexes = TRUE;

DROP INDEX links_workspace;
CREATE INDEX links_listed ON links (workspace_id, id, domain_id, archived, expires_at);
CREATE INDEX links_limited ON links (workspace_id, id)
    WHERE control LIKE '%"starts_at"%' OR control LIKE '%"ends_at"%' OR control LIKE '%"max_clicks"%';

-- It keeps no text and no positions, only which links have each trigram. The first three characters stand for the workspace.
CREATE VIRTUAL TABLE link_trigrams USING fts5 (
    text, tokenize = 'trigram case_sensitive 1', detail = none, content = '', contentless_delete = 1
);
-- +goose StatementBegin
CREATE TRIGGER link_trigrams_update AFTER UPDATE OF in_indexes, destination, labels ON links
WHEN old.in_indexes <> new.in_indexes OR new.in_indexes AND (old.destination <> new.destination OR old.labels <> new.labels)
BEGIN
    DELETE FROM link_trigrams WHERE old.in_indexes AND rowid = old.id;
    INSERT INTO link_trigrams (rowid, text)
    SELECT new.id, char(0xF0000 + (new.workspace_id >> 32 & 0xFFFF), 0xF0000 + (new.workspace_id >> 16 & 0xFFFF),
        0xF0000 + (new.workspace_id & 0xFFFF)) || lower(new.destination || ' ' || new.labels)
    WHERE new.in_indexes;
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER link_trigrams_delete AFTER DELETE ON links WHEN old.in_indexes
BEGIN
    DELETE FROM link_trigrams WHERE rowid = old.id;
END;
-- +goose StatementEnd

ALTER TABLE click_totals ADD COLUMN workspace_id INTEGER NOT NULL DEFAULT 0;
UPDATE click_totals SET workspace_id = l.workspace_id FROM links l WHERE l.id = click_totals.link_id;
CREATE INDEX click_totals_ranked ON click_totals (workspace_id, clicks, link_id);
