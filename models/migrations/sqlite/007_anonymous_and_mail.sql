-- +goose Up
CREATE TABLE anonymous_uses (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    link_id      INTEGER UNIQUE REFERENCES links (id) ON DELETE CASCADE,
    address_hash TEXT NOT NULL,
    browser_hash TEXT NOT NULL,
    created_at   DATETIME NOT NULL
);
CREATE INDEX anonymous_uses_address ON anonymous_uses (address_hash, created_at);
CREATE INDEX anonymous_uses_browser ON anonymous_uses (browser_hash);

CREATE TABLE anonymous_blocks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    address_hash TEXT NOT NULL,
    browser_hash TEXT NOT NULL,
    reason       TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    UNIQUE (address_hash, browser_hash)
);
CREATE INDEX anonymous_blocks_browser ON anonymous_blocks (browser_hash);

-- The end of a link that its owner has been warned of. A renewal gives the link another.
CREATE TABLE expiry_warnings (
    link_id    INTEGER PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    expires_at DATETIME NOT NULL
);

ALTER TABLE notices ADD COLUMN mail_after DATETIME;
CREATE INDEX notices_age ON notices (created_at);
