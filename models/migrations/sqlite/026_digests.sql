-- +goose Up
CREATE TABLE digests (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id      INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    frequency    TEXT NOT NULL,
    browser_zone TEXT NOT NULL,
    token        TEXT NOT NULL UNIQUE,
    owed_from    DATETIME NOT NULL,
    due_at       DATETIME,
    failures     INTEGER NOT NULL,
    leased_until DATETIME NOT NULL,
    created_at   DATETIME NOT NULL,
    UNIQUE (user_id, workspace_id)
);
CREATE INDEX digests_workspace ON digests (workspace_id);
CREATE INDEX digests_due ON digests (due_at) WHERE due_at IS NOT NULL;
