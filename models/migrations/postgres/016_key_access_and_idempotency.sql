-- +goose Up
ALTER TABLE api_keys ADD COLUMN read_only BOOLEAN NOT NULL DEFAULT FALSE;

-- A request that came with an Idempotency-Key. It has no answer while it runs.
CREATE TABLE idempotent_requests (
    id          TEXT PRIMARY KEY,
    api_key_id  BIGINT NOT NULL REFERENCES api_keys (id) ON DELETE CASCADE,
    fingerprint BYTEA,
    answer      BYTEA,
    created_at  TIMESTAMPTZ NOT NULL
);
CREATE INDEX idempotent_requests_key ON idempotent_requests (api_key_id);
CREATE INDEX idempotent_requests_age ON idempotent_requests (created_at);
