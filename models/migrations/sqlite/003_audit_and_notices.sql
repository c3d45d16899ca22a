-- +goose Up
ALTER TABLE blocks ADD COLUMN expires_at DATETIME;
CREATE INDEX links_site ON links (site);

CREATE TABLE audit_entries (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    author_id  INTEGER,
    author     TEXT NOT NULL,
    action     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    detail     TEXT NOT NULL,
    created_at DATETIME NOT NULL
);

CREATE TABLE notices (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    title      TEXT NOT NULL,
    body       TEXT NOT NULL,
    path       TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    read_at    DATETIME,
    mailed_at  DATETIME
);
CREATE INDEX notices_user ON notices (user_id, id);
CREATE INDEX notices_unmailed ON notices (id) WHERE mailed_at IS NULL;
