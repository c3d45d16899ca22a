-- +goose Up
CREATE TABLE link_shares (
    link_id    INTEGER PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    token      TEXT NOT NULL UNIQUE,
    created_at DATETIME NOT NULL
);
