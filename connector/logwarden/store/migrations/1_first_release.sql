-- `stored` is when a row was written, in seconds. It decides only when the row is forgotten.

-- Keyed by the event itself, so reading an event twice changes nothing.
CREATE TABLE IF NOT EXISTS findings (
    detector TEXT, entity TEXT, time INTEGER, ref TEXT,
    text TEXT, ip TEXT, host TEXT, user TEXT, inside INTEGER, weight INTEGER, refused INTEGER, traces TEXT,
    fired_at INTEGER, step INTEGER, value TEXT, score REAL, reason TEXT, case_id TEXT,
    stored INTEGER,
    PRIMARY KEY (detector, entity, time, step, ref, value)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS findings_by_case ON findings (case_id) WHERE case_id IS NOT NULL;

-- Spans whose findings changed since their alerts were last built.
CREATE TABLE IF NOT EXISTS touched (
    detector TEXT, entity TEXT, first INTEGER, last INTEGER,
    PRIMARY KEY (detector, entity)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS alerts (
    id TEXT PRIMARY KEY, incident_id TEXT, raised INTEGER, is_grave INTEGER, record BLOB, stored INTEGER
);
CREATE INDEX IF NOT EXISTS alerts_by_incident ON alerts (incident_id, raised, id);
CREATE INDEX IF NOT EXISTS grave_alerts ON alerts (incident_id) WHERE is_grave;

CREATE TABLE IF NOT EXISTS links (
    alert_id TEXT, link TEXT, start INTEGER, end INTEGER,
    PRIMARY KEY (alert_id, link)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS links_by_time ON links (link, end, start);

CREATE TABLE IF NOT EXISTS logins (
    link TEXT, slot INTEGER, time INTEGER, ref TEXT, text TEXT, ip TEXT, host TEXT, user TEXT,
    is_new INTEGER, stored INTEGER,
    UNIQUE (link, slot, ip, host, user)
);
CREATE INDEX IF NOT EXISTS logins_by_time ON logins (link, time);
CREATE INDEX IF NOT EXISTS new_logins ON logins (is_new) WHERE is_new;

-- `incident_id` is null once the incident has been reopened.
CREATE TABLE IF NOT EXISTS closures (alert_id TEXT PRIMARY KEY, incident_id TEXT, until INTEGER);
CREATE INDEX IF NOT EXISTS closures_by_incident ON closures (incident_id);
CREATE INDEX IF NOT EXISTS closures_by_time ON closures (until);

CREATE TABLE IF NOT EXISTS changed_incidents (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS notices (
    channel TEXT, incident_id TEXT, severity INTEGER, is_escalation INTEGER,
    queued INTEGER, sent INTEGER,
    PRIMARY KEY (channel, incident_id, severity)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS notices_by_time ON notices (channel, sent);

CREATE TABLE IF NOT EXISTS merges (id TEXT PRIMARY KEY, merged_into TEXT);
CREATE INDEX IF NOT EXISTS merges_by_target ON merges (merged_into);

CREATE TABLE IF NOT EXISTS templates (
    id TEXT PRIMARY KEY, text TEXT, first_seen INTEGER, last_seen INTEGER
);

-- The LLM's queue. `judge` names the model and prompt that gave the ruling.
CREATE TABLE IF NOT EXISTS cases (
    id TEXT PRIMARY KEY, priority REAL, template_id TEXT, signature TEXT, shape_id TEXT,
    sample BLOB, failures INTEGER DEFAULT 0, judge TEXT, ruling BLOB, is_hostile INTEGER
);
CREATE INDEX IF NOT EXISTS waiting_cases ON cases (failures / 2, priority DESC) WHERE judge IS NULL;
CREATE INDEX IF NOT EXISTS hostile_cases ON cases (id) WHERE is_hostile;

-- The LLM's answers, by model digest, prompt version and question.
CREATE TABLE IF NOT EXISTS answers (id TEXT PRIMARY KEY, answer BLOB);

-- A summary is shown only while its incident has the number of alerts that it was written for.
CREATE TABLE IF NOT EXISTS summaries (incident_id TEXT PRIMARY KEY, alerts INTEGER, text TEXT);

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
    signal TEXT, owner TEXT, value TEXT, first_seen INTEGER, first_ref TEXT, stored INTEGER,
    PRIMARY KEY (signal, owner, value)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS habits_by_age ON habits (signal, owner, first_seen);

CREATE TABLE IF NOT EXISTS activity (
    host TEXT, start INTEGER, count INTEGER, hashes BLOB,
    PRIMARY KEY (host, start)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS activity_by_time ON activity (start);

-- `first_used` is the number of the first retraining that saw the label.
CREATE TABLE IF NOT EXISTS labels (
    id TEXT PRIMARY KEY, context TEXT, value TEXT, is_attack INTEGER, by_analyst INTEGER,
    first_used INTEGER, is_withdrawn INTEGER
);
CREATE TABLE IF NOT EXISTS site_models (
    number INTEGER PRIMARY KEY AUTOINCREMENT, trained INTEGER, outcome TEXT, account TEXT, trees TEXT
);

CREATE TABLE IF NOT EXISTS scores (
    plain INTEGER, doubtful INTEGER, suspicious INTEGER, malicious INTEGER, stored INTEGER
);
