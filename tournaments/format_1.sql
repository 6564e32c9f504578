-- Format 1, on which each later format_N.sql builds. The number is the database's user_version.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) WITHOUT ROWID;

-- A row for each field of `RunState`.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
) WITHOUT ROWID;

-- New matches use the newest seed.
CREATE TABLE seeds (
    id INTEGER PRIMARY KEY,
    secret TEXT NOT NULL,
    hash TEXT NOT NULL,
    revealed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE bots (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    revision INTEGER NOT NULL,
    digest TEXT NOT NULL,
    active INTEGER NOT NULL DEFAULT 1,
    UNIQUE (name, revision)
);

-- Only the matches of active tables count.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    stage INTEGER NOT NULL DEFAULT 1,
    round INTEGER NOT NULL DEFAULT 1,
    bots TEXT NOT NULL,  -- a JSON list of bot ids
    active INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE matches (
    table_id INTEGER NOT NULL REFERENCES tables,
    set_number INTEGER NOT NULL,
    rotation INTEGER NOT NULL,
    seed_id INTEGER NOT NULL REFERENCES seeds,
    seal BLOB NOT NULL,  -- a short hash of the record, to name the match if it is altered
    record BLOB NOT NULL,
    UNIQUE (table_id, set_number, rotation)
);

-- The next two repeat what the records say, so that a table need not unpack them.
CREATE TABLE results (
    table_id INTEGER NOT NULL,
    set_number INTEGER NOT NULL,
    rotation INTEGER NOT NULL,
    side INTEGER NOT NULL,
    bot_id INTEGER NOT NULL REFERENCES bots,
    rank INTEGER NOT NULL,
    forfeit INTEGER NOT NULL,
    score INTEGER,
    moves INTEGER NOT NULL,
    time_us INTEGER NOT NULL,
    slowest_us INTEGER NOT NULL,
    PRIMARY KEY (table_id, set_number, rotation, side)
) WITHOUT ROWID;

CREATE TABLE faults (
    table_id INTEGER NOT NULL,
    set_number INTEGER NOT NULL,
    rotation INTEGER NOT NULL,
    bot_id INTEGER NOT NULL REFERENCES bots,
    kind TEXT NOT NULL,
    times INTEGER NOT NULL,
    PRIMARY KEY (table_id, set_number, rotation, bot_id, kind)
) WITHOUT ROWID;

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    event TEXT NOT NULL
);
