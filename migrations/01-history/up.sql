-- docs/schema.md explains these tables. Instants are microseconds since 1970, in UTC.

PRAGMA application_id = 1129074008; -- "CLMX"

CREATE TABLE meta (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    generation INTEGER NOT NULL, -- grows with every write that a page can show
    catalog    INTEGER NOT NULL, -- the generation in which sources, marks or device rules last changed
    announcing INTEGER NOT NULL  -- whether a webhook has ever been set
) STRICT;
INSERT INTO meta VALUES (1, 0, 0, 0);

-- What was recorded.

CREATE TABLE machines (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL UNIQUE,
    heard INTEGER NOT NULL
) STRICT;

CREATE TABLE stacks (
    id          INTEGER PRIMARY KEY,
    stack       TEXT NOT NULL,    -- JSON: the fields that tell one stack from another
    reference   INTEGER NOT NULL,
    driver_name TEXT,
    generation  INTEGER NOT NULL, -- in which its runs last changed
    UNIQUE (stack, reference)
) STRICT;

-- A stack as one machine described it, whole: with its limits, extensions and processor.
CREATE TABLE descriptions (
    id    INTEGER PRIMARY KEY,
    hash  BLOB NOT NULL UNIQUE,
    stack TEXT NOT NULL
) STRICT;

CREATE TABLE runs (
    id          INTEGER PRIMARY KEY,
    uid         TEXT NOT NULL UNIQUE, -- the document's id
    machine     INTEGER NOT NULL REFERENCES machines,
    stack       INTEGER NOT NULL REFERENCES stacks,
    description INTEGER NOT NULL REFERENCES descriptions,
    started     INTEGER NOT NULL,
    received    INTEGER NOT NULL,     -- when it last grew, by the store's clock
    finished    INTEGER NOT NULL,
    planned     INTEGER,
    agent       TEXT,
    excluded    TEXT,                 -- the reason; NULL while the run counts
    pass        INTEGER NOT NULL DEFAULT 0,
    fail        INTEGER NOT NULL DEFAULT 0,
    hang        INTEGER NOT NULL DEFAULT 0,
    crash       INTEGER NOT NULL DEFAULT 0,
    skip        INTEGER NOT NULL DEFAULT 0,
    blocked     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX runs_by_stack ON runs (stack, started, machine, excluded);
CREATE INDEX runs_by_date ON runs (started);
CREATE INDEX runs_in_progress ON runs (stack) WHERE NOT finished;

CREATE TABLE cases (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE revisions (
    id      INTEGER PRIMARY KEY,
    case_id INTEGER NOT NULL REFERENCES cases,
    name    TEXT NOT NULL,
    UNIQUE (case_id, name)
) STRICT;

CREATE TABLE sources (
    revision INTEGER PRIMARY KEY REFERENCES revisions,
    started  INTEGER NOT NULL, -- of the run that brought it
    hash     BLOB NOT NULL,
    info     TEXT NOT NULL,    -- JSON: the prose
    source   BLOB NOT NULL     -- zstd of JSON: the files too
) STRICT;

CREATE TABLE logs (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    text BLOB NOT NULL -- zstd
) STRICT;

-- All of an outcome but its status, phase and times, so that a repeat costs one number.
CREATE TABLE details (
    id         INTEGER PRIMARY KEY,
    hash       BLOB UNIQUE, -- NULL once its logs are pruned
    message    TEXT,
    error      TEXT,
    signal     TEXT,
    mismatch   TEXT,        -- JSON
    log        INTEGER,     -- this and the next four: logs.id
    stdout     INTEGER,
    stderr     INTEGER,
    kernel_log INTEGER,
    backtrace  INTEGER
) STRICT;

-- status: 0 pass, 1 fail, 2 hang, 3 crash, 4 skip, 5 blocked
-- phase: 0 setup, 1 build, 2 link, 3 reload, 4 launch, 5 read, 6 check, 7 release
-- lockup: 0 suspected, 1 confirmed
CREATE TABLE results (
    run       INTEGER NOT NULL, -- runs.id
    case_id   INTEGER NOT NULL, -- cases.id
    revision  INTEGER NOT NULL, -- revisions.id
    flake     INTEGER NOT NULL, -- it passed after a failure in a fresh worker
    lockup    INTEGER,
    status    INTEGER NOT NULL,
    phase     INTEGER,
    total_ns  INTEGER,
    build_ns  INTEGER,
    kernel_ns INTEGER,
    detail    INTEGER,          -- details.id
    PRIMARY KEY (run, case_id)
) STRICT, WITHOUT ROWID;

-- The attempts before a result's last.
CREATE TABLE attempts (
    run       INTEGER NOT NULL,
    case_id   INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    fresh     INTEGER NOT NULL,
    status    INTEGER NOT NULL,
    phase     INTEGER,
    total_ns  INTEGER,
    build_ns  INTEGER,
    kernel_ns INTEGER,
    detail    INTEGER,
    PRIMARY KEY (run, case_id, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE workarounds (
    run         INTEGER NOT NULL REFERENCES runs,
    case_id     INTEGER NOT NULL REFERENCES cases,
    workarounds TEXT NOT NULL, -- JSON
    PRIMARY KEY (run, case_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX workarounds_by_case ON workarounds (case_id);

-- What people add.

-- A mark belongs to whichever fault of the case includes the stack.
CREATE TABLE marks (
    case_id  INTEGER NOT NULL REFERENCES cases,
    stack    INTEGER NOT NULL REFERENCES stacks,
    known    INTEGER NOT NULL,
    ticket   TEXT,
    note     TEXT,
    promised TEXT,
    updated  INTEGER NOT NULL,
    PRIMARY KEY (case_id, stack)
) STRICT, WITHOUT ROWID;

-- The stack's device is the same as that of same_as; with NULL, its name is a device of its own.
CREATE TABLE device_rules (
    id      INTEGER PRIMARY KEY,
    stack   INTEGER NOT NULL REFERENCES stacks,
    same_as INTEGER REFERENCES stacks
) STRICT;

-- The server's own.

CREATE TABLE tokens (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL UNIQUE,
    hash    BLOB NOT NULL UNIQUE, -- SHA-256
    created INTEGER NOT NULL
) STRICT;

CREATE TABLE sign_ins (
    hash    BLOB PRIMARY KEY,
    token   INTEGER NOT NULL REFERENCES tokens ON DELETE CASCADE,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The regressions and fixes that the webhook has been told of.
CREATE TABLE announced (
    case_id INTEGER NOT NULL REFERENCES cases,
    stack   INTEGER NOT NULL REFERENCES stacks,
    fix     INTEGER NOT NULL,
    PRIMARY KEY (case_id, stack, fix)
) STRICT, WITHOUT ROWID;

-- Derived from the runs that are not excluded; `clmatrix rebuild` fills it again.

-- All results of one revision on one stack, summed up.
CREATE TABLE cells (
    stack          INTEGER NOT NULL,
    revision       INTEGER NOT NULL,
    latest_at      INTEGER NOT NULL,
    latest_run     INTEGER NOT NULL,
    latest_status  INTEGER NOT NULL,
    passed_at      INTEGER,
    passed_run     INTEGER,
    passed_status  INTEGER,
    failed_at      INTEGER,
    failed_run     INTEGER,
    failed_status  INTEGER,
    lockup         INTEGER,
    passes         INTEGER NOT NULL,
    failures       INTEGER NOT NULL,
    flakes         INTEGER NOT NULL,
    recent         INTEGER NOT NULL, -- the last 62 verdicts as bits, newest lowest, 1 for a failure
    build_count    INTEGER NOT NULL, -- of the passes' times, on a logarithmic scale
    build_sum      INTEGER NOT NULL,
    build_squares  INTEGER NOT NULL,
    kernel_count   INTEGER NOT NULL,
    kernel_sum     INTEGER NOT NULL,
    kernel_squares INTEGER NOT NULL,
    PRIMARY KEY (stack, revision)
) STRICT, WITHOUT ROWID;
