-- A contest's database. Times are seconds since 1970.

-- The fields of `State`, as JSON.
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    key_hash TEXT UNIQUE,  -- NULL for a house bot
    joined REAL NOT NULL,
    disqualified TEXT,  -- the reason
    chosen INTEGER,  -- the version that plays
    chosen_over INTEGER NOT NULL DEFAULT 0  -- no upload up to this number displaces it
);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    entrant INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    filename TEXT NOT NULL,
    stage TEXT NOT NULL,  -- received, unpacked, then passed or failed
    discarded INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL,
    digest TEXT,  -- its files are in bots/DIGEST
    params TEXT NOT NULL DEFAULT '{}',
    builds INTEGER NOT NULL DEFAULT 0,
    built TEXT,  -- the name of its build in the cache
    problem TEXT NOT NULL DEFAULT '',
    match_seconds REAL NOT NULL DEFAULT 0,
    slowest_seconds REAL NOT NULL DEFAULT 0,
    start_seconds REAL NOT NULL DEFAULT 0,
    UNIQUE (entrant, number)
);
CREATE INDEX versions_waiting ON versions (id)
    WHERE stage IN ('received', 'unpacked') AND NOT discarded;

-- As it was sent, until it has been unpacked.
CREATE TABLE uploads (version INTEGER PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE reports (
    version INTEGER PRIMARY KEY,
    checks TEXT NOT NULL,
    notes TEXT NOT NULL,
    log TEXT NOT NULL
);

CREATE TABLE challenges (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    entrant INTEGER NOT NULL,
    version INTEGER NOT NULL,
    rival INTEGER NOT NULL,  -- a version too
    sets INTEGER NOT NULL,
    played INTEGER NOT NULL DEFAULT 0,
    cancelled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX challenges_by_entrant ON challenges (entrant);
CREATE INDEX challenges_waiting ON challenges (id) WHERE played < sets AND NOT cancelled;

-- Whole sets only. The oldest are dropped, with their records and seats, once they are rated.
CREATE TABLE sets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    challenge INTEGER,  -- NULL if it is rated
    notable INTEGER NOT NULL,  -- these have room of their own, and so stay longer
    bytes INTEGER NOT NULL,
    sides TEXT NOT NULL  -- JSON: a `StoredSide` for each
);
CREATE INDEX sets_by_room ON sets (notable);
CREATE INDEX sets_by_challenge ON sets (challenge) WHERE challenge IS NOT NULL;

CREATE TABLE records (set_id INTEGER PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE seats (
    entrant INTEGER NOT NULL,
    set_id INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    PRIMARY KEY (entrant, set_id)
) WITHOUT ROWID;
CREATE INDEX seats_lost ON seats (entrant, set_id) WHERE rated AND lost;
CREATE INDEX seats_with_faults ON seats (entrant, set_id) WHERE faults;

-- These two sum up every rated set to `State.rated_up_to`. All ratings follow from them.
CREATE TABLE pairs (
    one INTEGER NOT NULL,  -- the version with the lower id
    other INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    scatter REAL NOT NULL,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;
CREATE INDEX pairs_by_other ON pairs (other);

CREATE TABLE tallies (version INTEGER PRIMARY KEY, tally TEXT NOT NULL);  -- JSON: a `Tally`

CREATE TABLE history (
    entrant INTEGER NOT NULL,
    at INTEGER NOT NULL,
    number INTEGER NOT NULL,
    rating REAL NOT NULL,
    low REAL,
    high REAL,
    PRIMARY KEY (entrant, at)
) WITHOUT ROWID;

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    at REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX events_by_kind ON events (kind);
