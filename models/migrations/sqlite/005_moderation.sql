-- +goose Up
CREATE TABLE reports (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    link_id     INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE,
    destination TEXT NOT NULL,
    category    TEXT NOT NULL,
    words       TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    created_at  DATETIME NOT NULL
);
CREATE INDEX reports_link ON reports (link_id, id);
CREATE INDEX reports_open ON reports (link_id) WHERE outcome = 'open';

CREATE TABLE appeals (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    link_id    INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE,
    words      TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    answer     TEXT NOT NULL,
    created_at DATETIME NOT NULL,
    decided_at DATETIME
);
CREATE INDEX appeals_link ON appeals (link_id, id);
CREATE UNIQUE INDEX appeals_open ON appeals (link_id) WHERE outcome = 'open';

CREATE TABLE pardons (
    link_id     INTEGER PRIMARY KEY REFERENCES links (id) ON DELETE CASCADE,
    destination TEXT NOT NULL,
    ends_at     DATETIME NOT NULL
);
