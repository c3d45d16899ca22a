-- +goose NO TRANSACTION
-- +goose Up
-- Other nodes go on using links meanwhile. Each step can be taken again: a build that was cut short leaves an invalid index to drop.

-- A new link enters the costly indexes later, in the background, so that a create does not pay for them.
ALTER TABLE links ADD COLUMN IF NOT EXISTS in_indexes BOOLEAN NOT NULL DEFAULT FALSE;
DROP INDEX IF EXISTS links_waiting, links_code, links_target, links_listed, links_limited, links_trigrams, click_totals_ranked;
CREATE INDEX CONCURRENTLY links_waiting ON links (workspace_id, id) WHERE in_indexes = FALSE;
CREATE INDEX CONCURRENTLY links_code ON links (workspace_id, lower(code), id) WHERE in_indexes = TRUE;
CREATE INDEX CONCURRENTLY links_target ON links (workspace_id, site, match_key COLLATE "C") INCLUDE (id) WHERE in_indexes = TRUE;

CREATE INDEX CONCURRENTLY links_listed ON links (workspace_id, id) INCLUDE (domain_id, archived, expires_at);
CREATE INDEX CONCURRENTLY links_limited ON links (workspace_id, id)
    WHERE control LIKE '%"starts_at"%' OR control LIKE '%"ends_at"%' OR control LIKE '%"max_clicks"%';

-- A block cannot build concurrently, but this index starts empty, so writes wait only for one pass over the table.
-- The array lets GIN hold the workspace without a second extension. Every search reads the whole pending list, so that is kept short.
-- +goose StatementBegin
DO $$ BEGIN
    CREATE EXTENSION IF NOT EXISTS pg_trgm;
    EXECUTE format($index$
        CREATE INDEX links_trigrams ON links
        USING gin ((ARRAY[workspace_id]), lower((destination || ' ' || labels) COLLATE "C") %s.gin_trgm_ops)
        WITH (gin_pending_list_limit = 512) WHERE in_indexes = TRUE
    $index$, (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm'));
EXCEPTION WHEN OTHERS THEN
    RAISE WARNING 'Terse will search without an index: %', SQLERRM;
END $$;
-- +goose StatementEnd

-- Nodes of 1.0.0 name no workspace when they fold a link's first clicks.
ALTER TABLE click_totals ADD COLUMN IF NOT EXISTS workspace_id BIGINT NOT NULL DEFAULT 0;
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION click_total_workspace() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.workspace_id := coalesce((SELECT workspace_id FROM links WHERE id = NEW.link_id), 0);
    RETURN NEW;
END $$;
-- +goose StatementEnd
DROP TRIGGER IF EXISTS click_total_workspace ON click_totals;
-- The new trigger's lock keeps folds waiting until the block ends, so the update cannot deadlock with one.
-- +goose StatementBegin
DO $$ BEGIN
    CREATE TRIGGER click_total_workspace BEFORE INSERT ON click_totals
        FOR EACH ROW WHEN (NEW.workspace_id = 0) EXECUTE FUNCTION click_total_workspace();
    UPDATE click_totals t SET workspace_id = l.workspace_id FROM links l WHERE l.id = t.link_id AND t.workspace_id = 0;
END $$;
-- +goose StatementEnd
CREATE INDEX CONCURRENTLY click_totals_ranked ON click_totals (workspace_id, clicks, link_id);

DROP INDEX CONCURRENTLY IF EXISTS links_workspace;
