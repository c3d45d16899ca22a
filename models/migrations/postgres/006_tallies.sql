-- +goose Up
CREATE TABLE tallies (
    day     BIGINT NOT NULL,
    measure TEXT NOT NULL,
    stripe  BIGINT NOT NULL,
    amount  BIGINT NOT NULL,
    PRIMARY KEY (day, measure, stripe)
);

CREATE INDEX audit_entries_action ON audit_entries (action, id);
CREATE INDEX audit_entries_subject ON audit_entries (subject, id);
