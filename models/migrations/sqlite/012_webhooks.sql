-- +goose Up
CREATE TABLE webhooks (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id    INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    url             TEXT NOT NULL,
    secret          TEXT NOT NULL,
    events          TEXT NOT NULL,
    disabled_reason TEXT NOT NULL,
    failing_since   DATETIME,
    leased_until    DATETIME NOT NULL,
    rests_until     DATETIME NOT NULL,
    created_at      DATETIME NOT NULL
);
CREATE INDEX webhooks_workspace ON webhooks (workspace_id);

CREATE TABLE webhook_deliveries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    webhook_id   INTEGER NOT NULL REFERENCES webhooks (id) ON DELETE CASCADE,
    message_id   TEXT NOT NULL,
    event        TEXT NOT NULL,
    data         TEXT NOT NULL,
    due_at       DATETIME,
    delivered    BOOLEAN NOT NULL,
    attempts     INTEGER NOT NULL,
    attempted_at DATETIME,
    outcome      TEXT NOT NULL,
    created_at   DATETIME NOT NULL
);
CREATE INDEX webhook_deliveries_log ON webhook_deliveries (webhook_id, id);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (webhook_id, due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX webhook_deliveries_age ON webhook_deliveries (created_at) WHERE due_at IS NULL;
