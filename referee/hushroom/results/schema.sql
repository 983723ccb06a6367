-- Format 1. docs/results-file.md describes it. Columns that hold lists or maps are JSON.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- It also holds the files of settings, under 'file-' and their SHA-256.
CREATE TABLE bots (hash TEXT PRIMARY KEY, archive BLOB NOT NULL);

CREATE TABLE teams (
    team TEXT PRIMARY KEY,
    role TEXT NOT NULL,         -- entrant, yardstick or house
    bot TEXT,                   -- a hash, or 'external'
    label TEXT NOT NULL,
    source TEXT NOT NULL,
    exclusion TEXT,             -- why it does not play
    output TEXT NOT NULL        -- of the build or launch that failed
) WITHOUT ROWID;

CREATE TABLE divisions (
    name TEXT PRIMARY KEY,
    position INTEGER NOT NULL,
    title TEXT NOT NULL,
    labels TEXT NOT NULL,
    ranked INTEGER NOT NULL,
    quarantined TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    current INTEGER NOT NULL,   -- 0 once a resubmission or a change of field supersedes it
    division TEXT NOT NULL,
    teams TEXT NOT NULL,
    bots TEXT NOT NULL,
    sides TEXT NOT NULL,
    options TEXT NOT NULL,
    isolation TEXT NOT NULL,
    clock TEXT NOT NULL
);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL REFERENCES batches,
    deal INTEGER NOT NULL,
    outcome TEXT NOT NULL
);
CREATE INDEX games_of_batch ON games (batch);

CREATE TABLE sides (
    game INTEGER NOT NULL REFERENCES games,
    side INTEGER NOT NULL,
    team TEXT NOT NULL,
    score NUMERIC,
    counted INTEGER NOT NULL,   -- whether this game goes into this team's standing
    benched INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    total_us INTEGER NOT NULL,
    slowest_us INTEGER NOT NULL,
    PRIMARY KEY (game, side)
) WITHOUT ROWID;

CREATE TABLE moves (
    game INTEGER PRIMARY KEY REFERENCES games,
    seats TEXT NOT NULL,        -- scores, first_ids, losses and benched
    steps BLOB NOT NULL,        -- zlib of one msgpack list a step
    times BLOB NOT NULL         -- zlib of one little-endian uint32 a move, in microseconds
);

CREATE TABLE faults (
    game INTEGER NOT NULL REFERENCES games,
    step INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    team TEXT NOT NULL,
    kind TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (game, step, seat)
) WITHOUT ROWID;

CREATE TABLE logs (
    batch INTEGER NOT NULL REFERENCES batches,
    deal INTEGER NOT NULL,      -- the first that the process played
    seat INTEGER NOT NULL,
    team TEXT NOT NULL,
    text BLOB NOT NULL          -- zlib of UTF-8
);
CREATE INDEX logs_of_team ON logs (team, batch);

CREATE VIEW current_sides AS
SELECT sides.*, games.batch, games.deal, games.outcome, batches.division
FROM sides JOIN games ON games.id = sides.game JOIN batches ON batches.id = games.batch
WHERE batches.current;
