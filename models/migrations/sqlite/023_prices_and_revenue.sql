-- +goose Up
ALTER TABLE tiers ADD COLUMN price_text TEXT NOT NULL DEFAULT '';

CREATE TABLE prices (
    stripe_id      TEXT PRIMARY KEY,
    currency       TEXT NOT NULL,
    amount         INTEGER,
    interval_unit  TEXT NOT NULL,
    interval_count INTEGER NOT NULL,
    check_at       DATETIME NOT NULL
);

ALTER TABLE customers ADD COLUMN checkout_tier_id INTEGER REFERENCES tiers (id) ON DELETE SET NULL;
ALTER TABLE customers ADD COLUMN checkout_ends_at DATETIME;
ALTER TABLE customers ADD COLUMN subscription_id TEXT NOT NULL DEFAULT '';
ALTER TABLE customers ADD COLUMN currency TEXT NOT NULL DEFAULT '';
ALTER TABLE customers ADD COLUMN monthly REAL;
-- Any time in the past makes a subscriber due, so that their amount is fetched at once.
UPDATE customers SET check_at = (SELECT created_at FROM users WHERE id = user_id) WHERE status <> '';

CREATE TABLE cancellations (
    subscription_hash BLOB PRIMARY KEY,
    ended_at          DATETIME NOT NULL
);
CREATE INDEX cancellations_ended ON cancellations (ended_at);

CREATE TABLE active_users (
    user_id   INTEGER PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    active_at DATETIME NOT NULL
);
INSERT INTO active_users (user_id, active_at)
SELECT user_id, max(used_at) FROM (
    SELECT user_id, created_at AS used_at FROM sessions
    UNION ALL SELECT user_id, last_used_at FROM api_keys WHERE last_used_at IS NOT NULL
) AS uses GROUP BY user_id;
