-- Keyed by the event itself, so reading an event twice changes nothing.
CREATE TABLE IF NOT EXISTS findings (
    detector TEXT, entity TEXT, time INTEGER, ref TEXT,
    text TEXT, ip TEXT, host TEXT, user TEXT, inside INTEGER, weight INTEGER,
    fired_at INTEGER, step INTEGER, value TEXT, score REAL, reason TEXT, case_id TEXT,
    PRIMARY KEY (detector, entity, time, ref, step, value)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS findings_by_case ON findings (case_id) WHERE case_id IS NOT NULL;

-- Spans whose findings changed since their alerts were last built.
CREATE TABLE IF NOT EXISTS touched (
    detector TEXT, entity TEXT, first INTEGER, last INTEGER,
    PRIMARY KEY (detector, entity)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS alerts (
    id TEXT PRIMARY KEY, incident_id TEXT, raised INTEGER, record BLOB
);
CREATE INDEX IF NOT EXISTS alerts_by_incident ON alerts (incident_id, raised, id);

-- What an alert can share with another: an address, a host or an account.
CREATE TABLE IF NOT EXISTS links (
    link TEXT, end INTEGER, start INTEGER, alert_id TEXT,
    PRIMARY KEY (link, alert_id)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS links_by_time ON links (link, end);

CREATE TABLE IF NOT EXISTS merges (id TEXT PRIMARY KEY, merged_into TEXT);
CREATE INDEX IF NOT EXISTS merges_by_target ON merges (merged_into);

CREATE TABLE IF NOT EXISTS templates (
    id TEXT PRIMARY KEY, text TEXT, first_seen INTEGER, last_seen INTEGER
);

-- The LLM's queue. `judge` names the model and prompt that gave the ruling.
CREATE TABLE IF NOT EXISTS cases (
    id TEXT PRIMARY KEY, priority REAL, sample TEXT, shape_id TEXT, judge TEXT, ruling BLOB
);
CREATE INDEX IF NOT EXISTS cases_by_priority ON cases (priority DESC);

-- The LLM's answers, by model digest, prompt version and question.
CREATE TABLE IF NOT EXISTS answers (id TEXT PRIMARY KEY, ruling BLOB);

-- How many events have been read from each slice of time.
CREATE TABLE IF NOT EXISTS slices (
    cursor TEXT, start INTEGER, count INTEGER,
    PRIMARY KEY (cursor, start)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cursors (name TEXT PRIMARY KEY, since INTEGER, position INTEGER);

-- Documents that the output has yet to acknowledge.
CREATE TABLE IF NOT EXISTS outbox (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, id TEXT,
    UNIQUE (kind, id)
);

CREATE TABLE IF NOT EXISTS habits (
    signal TEXT, owner TEXT, value TEXT, first_seen INTEGER, last_seen INTEGER, first_ref TEXT,
    PRIMARY KEY (signal, owner, value)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS habits_by_age ON habits (signal, owner, first_seen);

CREATE TABLE IF NOT EXISTS activity (
    host TEXT, start INTEGER, count INTEGER, hashes BLOB,
    PRIMARY KEY (host, start)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS activity_by_time ON activity (start);
