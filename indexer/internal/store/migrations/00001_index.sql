-- docs/schema.md explains the tables. An id is the number of the event that made the row.
-- For SQLite, a table that is marked as clustered becomes WITHOUT ROWID.

CREATE TABLE progress (
    chain       TEXT NOT NULL,
    cursor      TEXT NOT NULL,
    events      BIGINT NOT NULL,
    unreadable  BIGINT NOT NULL,
    reorgs      BIGINT NOT NULL,
    last_notice BIGINT NOT NULL
);
INSERT INTO progress VALUES ('', '', 0, 0, 0, 0);

CREATE TABLE events (
    number         BIGINT PRIMARY KEY,
    cursor         TEXT,
    time           BIGINT NOT NULL,
    kind           TEXT NOT NULL,
    instance_id    BIGINT,
    round          BIGINT,
    transaction_id BIGINT,
    change         TEXT
);
CREATE INDEX events_of_instance ON events (instance_id, number);

CREATE TABLE unreadable (
    number  BIGINT PRIMARY KEY,
    problem TEXT NOT NULL,
    event   TEXT NOT NULL
);

CREATE TABLE transactions (
    id      BIGINT PRIMARY KEY,
    hash    TEXT NOT NULL,
    block   BIGINT NOT NULL,
    l2_gas  BIGINT NOT NULL,
    game_id BIGINT NOT NULL
);

CREATE TABLE games (
    id            BIGINT PRIMARY KEY,
    address       TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    on_chain      BOOLEAN NOT NULL,
    verifying_key TEXT NOT NULL,
    development   BOOLEAN NOT NULL,
    registered    BIGINT NOT NULL
);

CREATE TABLE fields (
    game_id   BIGINT NOT NULL,
    field     BIGINT NOT NULL,
    entity    BIGINT NOT NULL,
    component TEXT NOT NULL,
    name      TEXT NOT NULL,
    type      TEXT NOT NULL,
    path      TEXT NOT NULL,
    PRIMARY KEY (game_id, field)
) /* clustered */;

CREATE TABLE instances (
    id          BIGINT PRIMARY KEY,
    instance    TEXT NOT NULL UNIQUE,
    game_id     BIGINT NOT NULL,
    round_limit BIGINT NOT NULL,
    opened      BIGINT NOT NULL,
    status      TEXT NOT NULL,
    winner      BIGINT,
    rounds      BIGINT NOT NULL,
    ended       BIGINT,
    deadline    BIGINT,
    l2_gas      BIGINT NOT NULL
);
CREATE INDEX instances_of_game ON instances (game_id, id);
CREATE INDEX instances_by_status ON instances (status, id);
CREATE INDEX instances_of_game_by_status ON instances (game_id, status, id);

CREATE TABLE seats (
    instance_id  BIGINT NOT NULL,
    seat         BIGINT NOT NULL,
    player       TEXT NOT NULL,
    account      TEXT,
    joined       BIGINT,
    joined_event BIGINT,
    wins         BIGINT NOT NULL,
    forfeited    BOOLEAN NOT NULL,
    PRIMARY KEY (instance_id, seat)
) /* clustered */;
CREATE INDEX seats_of_player ON seats (player, instance_id);
CREATE INDEX seats_of_account ON seats (account, instance_id) WHERE account IS NOT NULL;

CREATE TABLE spawns (
    instance_id  BIGINT NOT NULL,
    first_entity BIGINT NOT NULL,
    entities     BIGINT NOT NULL,
    kind         TEXT NOT NULL,
    players      BOOLEAN NOT NULL,
    event        BIGINT NOT NULL,
    PRIMARY KEY (instance_id, first_entity)
) /* clustered */;

CREATE TABLE rounds (
    instance_id    BIGINT NOT NULL,
    round          BIGINT NOT NULL,
    started        BIGINT NOT NULL,
    posted         BIGINT,
    seed           BIGINT,
    transcript     TEXT,
    signers        TEXT,
    referee_signed BOOLEAN,
    PRIMARY KEY (instance_id, round)
) /* clustered */;

CREATE TABLE settlements (
    instance_id BIGINT NOT NULL,
    round       BIGINT NOT NULL,
    time        BIGINT NOT NULL,
    seconds     BIGINT NOT NULL,
    winner      BIGINT,
    ticks       BIGINT NOT NULL,
    chunks      BIGINT NOT NULL,
    l2_gas      BIGINT NOT NULL,
    PRIMARY KEY (instance_id, round)
) /* clustered */;

CREATE TABLE field_values (
    instance_id BIGINT NOT NULL,
    round       BIGINT NOT NULL,
    field       BIGINT NOT NULL,
    value       BIGINT NOT NULL,
    event       BIGINT NOT NULL,
    PRIMARY KEY (instance_id, round, field)
) /* clustered */;

-- Only a game on chain has rows in the next six tables.
CREATE TABLE state_fields (
    game_id   BIGINT NOT NULL,
    field     BIGINT NOT NULL,
    entity    BIGINT NOT NULL,
    component TEXT NOT NULL,
    name      TEXT NOT NULL,
    type      TEXT NOT NULL,
    path      TEXT NOT NULL,
    PRIMARY KEY (game_id, field)
) /* clustered */;

CREATE TABLE input_fields (
    game_id BIGINT NOT NULL,
    field   BIGINT NOT NULL,
    name    TEXT NOT NULL,
    type    TEXT NOT NULL,
    PRIMARY KEY (game_id, field)
) /* clustered */;

CREATE TABLE plays (
    instance_id BIGINT NOT NULL,
    round       BIGINT NOT NULL,
    began       BIGINT NOT NULL,
    turns       BIGINT NOT NULL,
    due         BIGINT,
    waiting     TEXT NOT NULL,
    l2_gas      BIGINT NOT NULL,
    PRIMARY KEY (instance_id, round)
) /* clustered */;

CREATE TABLE turns (
    instance_id    BIGINT NOT NULL,
    round          BIGINT NOT NULL,
    tick           BIGINT NOT NULL,
    time           BIGINT NOT NULL,
    l2_gas         BIGINT NOT NULL,
    transaction_id BIGINT,
    event          BIGINT NOT NULL,
    PRIMARY KEY (instance_id, round, tick)
) /* clustered */;

CREATE TABLE inputs (
    instance_id    BIGINT NOT NULL,
    round          BIGINT NOT NULL,
    tick           BIGINT NOT NULL,
    seat           BIGINT NOT NULL,
    missing        BOOLEAN NOT NULL,
    input          TEXT NOT NULL,
    time           BIGINT NOT NULL,
    transaction_id BIGINT,
    event          BIGINT NOT NULL,
    PRIMARY KEY (instance_id, round, tick, seat)
) /* clustered */;

CREATE TABLE state_values (
    instance_id BIGINT NOT NULL,
    round       BIGINT NOT NULL,
    ticks       BIGINT NOT NULL,
    field       BIGINT NOT NULL,
    value       BIGINT NOT NULL,
    was         BIGINT,
    event       BIGINT NOT NULL,
    PRIMARY KEY (instance_id, round, ticks, field)
) /* clustered */;
CREATE INDEX state_values_of_field ON state_values (instance_id, round, field, ticks);

-- In players, totals and activity, game_id 0 stands for every game.
CREATE TABLE players (
    game_id    BIGINT NOT NULL,
    player     TEXT NOT NULL,
    account    TEXT,
    last_seen  BIGINT NOT NULL,
    last_event BIGINT NOT NULL,
    joins      BIGINT NOT NULL,
    matches    BIGINT NOT NULL,
    won        BIGINT NOT NULL,
    lost       BIGINT NOT NULL,
    drawn      BIGINT NOT NULL,
    abandoned  BIGINT NOT NULL,
    rounds_won BIGINT NOT NULL,
    PRIMARY KEY (game_id, player)
);
CREATE INDEX players_by_last_seen ON players (game_id, last_event);
CREATE INDEX players_by_rank ON players (game_id, won, rounds_won, last_event);

CREATE TABLE totals (
    game_id   BIGINT PRIMARY KEY,
    games     BIGINT NOT NULL,
    joining   BIGINT NOT NULL,
    playing   BIGINT NOT NULL,
    decided   BIGINT NOT NULL,
    forfeited BIGINT NOT NULL,
    abandoned BIGINT NOT NULL,
    players   BIGINT NOT NULL,
    rounds    BIGINT NOT NULL,
    ticks     BIGINT NOT NULL,
    turns     BIGINT NOT NULL,
    l2_gas    BIGINT NOT NULL
);
INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

CREATE TABLE activity (
    game_id        BIGINT NOT NULL,
    seconds        BIGINT NOT NULL,
    time           BIGINT NOT NULL,
    matches        BIGINT NOT NULL,
    rounds         BIGINT NOT NULL,
    settle_seconds BIGINT NOT NULL,
    l2_gas         BIGINT NOT NULL,
    turns          BIGINT NOT NULL,
    turn_gas       BIGINT NOT NULL,
    PRIMARY KEY (game_id, seconds, time)
) /* clustered */;

-- The ledger cannot give these again, so they refer to no id, and no reorg removes them.
CREATE TABLE transcripts (
    instance TEXT NOT NULL,
    round    BIGINT NOT NULL,
    hash     TEXT NOT NULL,
    data     BYTEA NOT NULL,
    PRIMARY KEY (instance, round, hash)
);

CREATE TABLE notices (
    id       BIGINT PRIMARY KEY,
    type     TEXT NOT NULL,
    kind     TEXT NOT NULL,
    game     TEXT,
    instance TEXT,
    time     BIGINT NOT NULL
);

CREATE VIEW matches AS
SELECT g.name AS game_name, g.address AS game, g.on_chain, i.instance, i.status, i.opened, i.ended, i.rounds, w.player AS winner, i.l2_gas
FROM instances i
JOIN games g ON g.id = i.game_id
LEFT JOIN seats w ON w.instance_id = i.id AND w.seat = i.winner;

CREATE VIEW results AS
SELECT g.name AS game_name, g.address AS game, g.on_chain, i.instance, s.round, s.time, s.seconds, w.player AS winner,
       s.ticks, s.chunks, s.l2_gas, r.seed, r.transcript
FROM settlements s
JOIN rounds r ON r.instance_id = s.instance_id AND r.round = s.round
JOIN instances i ON i.id = s.instance_id
JOIN games g ON g.id = i.game_id
LEFT JOIN seats w ON w.instance_id = s.instance_id AND w.seat = s.winner;

CREATE VIEW components AS
SELECT g.name AS game_name, g.address AS game, i.instance, v.round, s.time, v.round = i.rounds - 1 AS latest,
       f.entity, f.component, f.name AS field, f.type, v.value, f.path
FROM field_values v
JOIN settlements s ON s.instance_id = v.instance_id AND s.round = v.round
JOIN instances i ON i.id = v.instance_id
JOIN games g ON g.id = i.game_id
JOIN fields f ON f.game_id = i.game_id AND f.field = v.field;

CREATE VIEW changes AS
SELECT g.name AS game_name, g.address AS game, i.instance, v.round, v.ticks, f.entity, f.component, f.name AS field, f.type, v.value, v.was, f.path
FROM state_values v
JOIN instances i ON i.id = v.instance_id
JOIN games g ON g.id = i.game_id
JOIN state_fields f ON f.game_id = i.game_id AND f.field = v.field;
