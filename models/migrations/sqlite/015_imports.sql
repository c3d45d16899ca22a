-- +goose Up
ALTER TABLE links ADD COLUMN imported_clicks INTEGER NOT NULL DEFAULT 0;

CREATE TABLE imports (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    user_id      INTEGER REFERENCES users (id) ON DELETE SET NULL,
    file_name    TEXT NOT NULL,
    layout       TEXT NOT NULL,
    status       TEXT NOT NULL,
    failure      TEXT NOT NULL,
    total        INTEGER NOT NULL,
    created      INTEGER NOT NULL,
    changed      INTEGER NOT NULL,
    present      INTEGER NOT NULL,
    skipped      INTEGER NOT NULL,
    stumbles     INTEGER NOT NULL,
    leased_until DATETIME NOT NULL,
    created_at   DATETIME NOT NULL,
    updated_at   DATETIME NOT NULL
);
CREATE INDEX imports_workspace ON imports (workspace_id, id);
CREATE INDEX imports_user ON imports (user_id);
CREATE INDEX imports_running ON imports (leased_until) WHERE status = 'running';

CREATE TABLE import_batches (
    import_id INTEGER NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    content   TEXT NOT NULL,
    PRIMARY KEY (import_id, position)
);
