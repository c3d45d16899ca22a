-- +goose Up
CREATE TABLE link_shares (
    link_id    BIGINT PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    token      TEXT NOT NULL UNIQUE,
    created_at TIMESTAMPTZ NOT NULL
);
