-- A run that was dated more than 26 hours ahead when it arrived has a wrong date. This is when it
-- arrived, and NULL for every other run.
ALTER TABLE runs ADD COLUMN arrived INTEGER;
UPDATE runs SET arrived = received WHERE started > received + 26 * 3600 * 1000000;

-- The date that pages show, and that `as_of` goes by.
ALTER TABLE runs ADD COLUMN dated INTEGER GENERATED ALWAYS AS (coalesce(arrived, started));
-- What orders results. Runs with a wrong date come before all others, in the order of their dates.
ALTER TABLE runs ADD COLUMN place INTEGER
    GENERATED ALWAYS AS (iif(arrived IS NULL, started, started / 1000000));

CREATE INDEX runs_by_place ON runs (stack, place);
CREATE INDEX runs_by_shown_date ON runs (dated);
CREATE INDEX runs_excluded ON runs (id) WHERE excluded IS NOT NULL;

-- The log that the feed and the webhook read. Its first entries take the place of `announced`.
CREATE TABLE news (
    id     INTEGER PRIMARY KEY,
    uid    TEXT NOT NULL UNIQUE,
    posted INTEGER NOT NULL, -- whether the webhook has taken it, or is not to get it
    entry  TEXT NOT NULL     -- JSON
) STRICT;

CREATE TABLE diagnoses (
    id          INTEGER PRIMARY KEY,
    application TEXT NOT NULL,
    revision    TEXT NOT NULL,
    made        INTEGER NOT NULL,
    diagnosis   TEXT NOT NULL -- JSON
) STRICT;
