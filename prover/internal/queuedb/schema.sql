-- Times are the database's, in Unix milliseconds. A job is the id of a row of river_job.

CREATE TABLE rounds (
    id        {serial},
    chain     TEXT NOT NULL,
    game      TEXT NOT NULL,
    instance  TEXT NOT NULL,
    number    INTEGER NOT NULL,
    keys      TEXT NOT NULL,    -- JSON: those that prove it
    priority  INTEGER NOT NULL, -- of its jobs
    expires   BIGINT,           -- when it is forgotten; null once it is signed

    -- Once it is signed:
    job       BIGINT UNIQUE,    -- that settles it
    signed    TEXT,             -- JSON: the hash, secrets and signatures
    outline   TEXT,             -- JSON: its proof, with no chunks
    join_by   BIGINT,           -- of its terms, in seconds
    woken     BOOLEAN NOT NULL DEFAULT FALSE, -- its job has something to do before its next look
    trouble   TEXT NOT NULL DEFAULT '',       -- what its job is trying again
    troubled  BIGINT,                         -- since when
    verdict   TEXT,             -- JSON: the ledger's round, or null if the match ended without it
    concluded BIGINT,           -- when the verdict was first seen

    UNIQUE (chain, game, instance, number)
);
CREATE INDEX rounds_woken ON rounds (job) WHERE woken;
CREATE INDEX rounds_expiring ON rounds (expires) WHERE expires IS NOT NULL;

CREATE TABLE chunks (
    id        {serial},
    round     BIGINT NOT NULL REFERENCES rounds,
    number    INTEGER NOT NULL,
    ticks     INTEGER NOT NULL,
    statement TEXT NOT NULL,    -- JSON: what its proof must show
    job       BIGINT UNIQUE,    -- that proves it; it is deleted if no proof is wanted
    proved    BIGINT,           -- when a worker gave its proof
    verified  BOOLEAN NOT NULL DEFAULT FALSE,
    proof     {bytes},
    work      TEXT NOT NULL,    -- JSON: all that a worker needs

    UNIQUE (round, number)
);
CREATE INDEX chunks_unverified ON chunks (id) WHERE proof IS NOT NULL AND NOT verified;
CREATE INDEX chunks_proved ON chunks (proved) WHERE proved IS NOT NULL;
