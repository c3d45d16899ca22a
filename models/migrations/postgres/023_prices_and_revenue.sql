-- +goose Up
ALTER TABLE tiers ADD COLUMN price_text TEXT NOT NULL DEFAULT '';

CREATE TABLE prices (
    stripe_id      TEXT PRIMARY KEY,
    currency       TEXT NOT NULL,
    amount         BIGINT,
    interval_unit  TEXT NOT NULL,
    interval_count BIGINT NOT NULL,
    check_at       TIMESTAMPTZ NOT NULL
);

ALTER TABLE customers ADD COLUMN checkout_tier_id BIGINT REFERENCES tiers (id) ON DELETE SET NULL;
ALTER TABLE customers ADD COLUMN checkout_ends_at TIMESTAMPTZ;
ALTER TABLE customers ADD COLUMN subscription_id TEXT NOT NULL DEFAULT '';
ALTER TABLE customers ADD COLUMN currency TEXT NOT NULL DEFAULT '';
ALTER TABLE customers ADD COLUMN monthly DOUBLE PRECISION;
-- Any time in the past makes a subscriber due, so that their amount is fetched at once.
UPDATE customers SET check_at = (SELECT created_at FROM users WHERE id = user_id) WHERE status <> '';

CREATE TABLE cancellations (
    subscription_hash BYTEA PRIMARY KEY,
    ended_at          TIMESTAMPTZ NOT NULL
);
CREATE INDEX cancellations_ended ON cancellations (ended_at);

CREATE TABLE active_users (
    user_id   BIGINT PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    active_at TIMESTAMPTZ NOT NULL
);
INSERT INTO active_users (user_id, active_at)
SELECT user_id, max(used_at) FROM (
    SELECT user_id, created_at AS used_at FROM sessions
    UNION ALL SELECT user_id, last_used_at FROM api_keys WHERE last_used_at IS NOT NULL
) AS uses GROUP BY user_id;
