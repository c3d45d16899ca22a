-- +goose Up
CREATE TABLE tallies (
    day     INTEGER NOT NULL,
    measure TEXT NOT NULL,
    stripe  INTEGER NOT NULL,
    amount  INTEGER NOT NULL,
    PRIMARY KEY (day, measure, stripe)
) WITHOUT ROWID;

CREATE INDEX audit_entries_action ON audit_entries (action, id);
CREATE INDEX audit_entries_subject ON audit_entries (subject, id);
