-- From format 1 to 2. Write `main.` before each table that a step makes or fills, and nowhere else:
-- a reader of an earlier format runs the step with `temp.` there, which leaves the file as it is.

CREATE TABLE main.params (
    bot_id INTEGER PRIMARY KEY,
    params TEXT NOT NULL  -- a JSON object
);

-- For an entry of the history, the digest if the run then stood finished.
CREATE TABLE main.finishes (
    history_id INTEGER PRIMARY KEY,
    digest TEXT
);

INSERT INTO main.finishes
SELECT id, (
    SELECT substr(event, 26) FROM history AS earlier
    WHERE earlier.id <= history.id AND event LIKE 'finished with the digest %'
    ORDER BY earlier.id DESC LIMIT 1
)
FROM history WHERE event LIKE 'finished with the digest %' OR event = 'revealed the seed';
