-- +goose Up
CREATE TABLE chain (
    id TEXT NOT NULL
) STRICT;
INSERT INTO chain (id) VALUES ('0x' || lower(hex(randomblob(31))));

CREATE TABLE games (
    address       TEXT PRIMARY KEY,
    game          TEXT NOT NULL, -- deploy.Game as JSON
    verifying_key BLOB NOT NULL
) STRICT;

CREATE TABLE matches (
    game       TEXT NOT NULL REFERENCES games,
    instance   TEXT NOT NULL,
    state      TEXT NOT NULL,                -- deploy.Match as JSON
    components TEXT NOT NULL DEFAULT 'null', -- []deploy.Component as JSON
    PRIMARY KEY (game, instance)
) STRICT;

CREATE TABLE events (
    number INTEGER PRIMARY KEY, -- from 1, with no gaps
    time   INTEGER NOT NULL,
    event  TEXT NOT NULL        -- deploy.Event as JSON
) STRICT;
