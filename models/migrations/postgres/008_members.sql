-- +goose Up
ALTER TABLE tiers ADD COLUMN max_members BIGINT NOT NULL DEFAULT 1;
ALTER TABLE tiers ADD COLUMN max_domains BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tiers ADD COLUMN max_webhooks BIGINT NOT NULL DEFAULT 0;
UPDATE tiers SET max_members = 25, max_domains = 10, max_webhooks = 10 WHERE name = 'premium';

-- A workspace's owner is its owner_id, and has no row here.
CREATE TABLE members (
    workspace_id BIGINT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
    user_id      BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    role         TEXT NOT NULL,
    created_at   TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (workspace_id, user_id)
);
CREATE INDEX members_user ON members (user_id);
