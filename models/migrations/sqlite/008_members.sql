-- +goose Up
ALTER TABLE tiers ADD COLUMN max_members INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tiers ADD COLUMN max_domains INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tiers ADD COLUMN max_webhooks INTEGER NOT NULL DEFAULT 0;
UPDATE tiers SET max_members = 25, max_domains = 10, max_webhooks = 10 WHERE name = 'premium';

-- A workspace's owner is its owner_id, and has no row here.
CREATE TABLE members (
    workspace_id INTEGER NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    user_id      INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    role         TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    PRIMARY KEY (workspace_id, user_id)
);
CREATE INDEX members_user ON members (user_id);
