-- +goose Up
-- A request to delete an account. It outlives the account as a receipt, and then names nobody.
CREATE TABLE erasures (
    code       TEXT PRIMARY KEY,
    user_id    INTEGER REFERENCES users (id) ON DELETE SET NULL,
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
CREATE INDEX erasures_user ON erasures (user_id) WHERE user_id IS NOT NULL;
