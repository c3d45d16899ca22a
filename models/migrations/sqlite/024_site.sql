-- +goose Up
CREATE TABLE site (
    id                 INTEGER PRIMARY KEY CHECK (id = 1),
    name               TEXT NOT NULL DEFAULT 'Terse',
    accent             TEXT NOT NULL DEFAULT '',
    support_email      TEXT NOT NULL DEFAULT '',
    logo               BLOB,
    terms              TEXT NOT NULL DEFAULT '',
    privacy            TEXT NOT NULL DEFAULT '',
    purpose            TEXT NOT NULL,
    sign_up            TEXT NOT NULL DEFAULT 'open',
    sign_up_domains    TEXT NOT NULL DEFAULT '',
    email_sign_in      BOOLEAN NOT NULL DEFAULT FALSE,
    invitation_sign_up BOOLEAN NOT NULL,
    passkeys           BOOLEAN NOT NULL,
    admin_passkey      BOOLEAN NOT NULL DEFAULT FALSE,
    default_tier_id    INTEGER NOT NULL REFERENCES tiers (id),
    reserved_names     TEXT NOT NULL DEFAULT ''
);
-- An upgrade opens no door: invitations make no account where there are accounts already,
-- and nobody who came in through a provider gets a way round it.
INSERT INTO site (id, purpose, invitation_sign_up, passkeys, default_tier_id)
SELECT 1, CASE WHEN EXISTS (SELECT 1 FROM users) THEN 'public' ELSE '' END,
    NOT EXISTS (SELECT 1 FROM users), NOT EXISTS (SELECT 1 FROM identities), id
FROM tiers WHERE name = 'free';

ALTER TABLE users ADD COLUMN last_workspace_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN by_passkey BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE sessions ADD COLUMN looking_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN looking_until DATETIME;
ALTER TABLE invitations ADD COLUMN mailed_hash BLOB;
CREATE UNIQUE INDEX invitations_mailed ON invitations (mailed_hash);
CREATE INDEX invitations_email ON invitations (lower(email));

CREATE TABLE mailed_links (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    email      TEXT NOT NULL,
    user_id    INTEGER REFERENCES users (id) ON DELETE CASCADE,
    next       TEXT NOT NULL,
    token_hash BLOB UNIQUE,
    due_at     DATETIME,
    expires_at DATETIME NOT NULL
);
CREATE INDEX mailed_links_due ON mailed_links (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE mail_failures (
    recipient TEXT NOT NULL,
    kind      TEXT NOT NULL,
    reason    TEXT NOT NULL,
    failed_at DATETIME NOT NULL,
    PRIMARY KEY (recipient, kind)
);

CREATE TABLE passkeys (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id       INTEGER NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    credential_id BLOB NOT NULL UNIQUE,
    handle        BLOB NOT NULL,
    credential    TEXT NOT NULL,
    name          TEXT NOT NULL,
    created_at    DATETIME NOT NULL,
    last_used_at  DATETIME
);
CREATE INDEX passkeys_user ON passkeys (user_id);

CREATE TABLE passkey_challenges (
    token_hash BLOB PRIMARY KEY,
    user_id    INTEGER NOT NULL,
    ceremony   TEXT NOT NULL,
    expires_at DATETIME NOT NULL
);
