-- +goose Up
ALTER TABLE tiers ADD COLUMN stripe_price TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX tiers_stripe_price ON tiers (stripe_price) WHERE stripe_price <> '';

CREATE TABLE customers (
    user_id         INTEGER PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    stripe_id       TEXT NOT NULL UNIQUE,
    checkout_id     TEXT NOT NULL,
    granted_tier_id INTEGER NOT NULL REFERENCES tiers (id),
    status          TEXT NOT NULL,
    price           TEXT NOT NULL,
    tier_id         INTEGER REFERENCES tiers (id),
    renews_at       DATETIME,
    ends_at         DATETIME,
    grace_ends_at   DATETIME,
    fetches_begun   INTEGER NOT NULL,
    fetch_saved     INTEGER NOT NULL,
    check_at        DATETIME NOT NULL
);
CREATE INDEX customers_due ON customers (check_at);

CREATE TABLE upgrade_requests (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id    INTEGER NOT NULL UNIQUE REFERENCES users (id) ON DELETE CASCADE,
    tier_id    INTEGER NOT NULL REFERENCES tiers (id),
    note       TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
