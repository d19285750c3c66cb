CREATE TABLE dead_letters (
    number INTEGER PRIMARY KEY AUTOINCREMENT, ref TEXT UNIQUE, stage TEXT, cause TEXT, stored REAL
);

-- How many events each source had on each day, and their fields.
CREATE TABLE coverage (day INTEGER PRIMARY KEY, record BLOB);

-- The links of each incident's alerts, with the spans that overlap made one.
CREATE TABLE reach (link TEXT, incident_id TEXT, start INTEGER, end INTEGER);
CREATE INDEX reach_by_time ON reach (link, end, start, incident_id);
CREATE INDEX reach_by_incident ON reach (incident_id);
INSERT INTO reach SELECT link, incident_id, start, end FROM links JOIN alerts ON id = alert_id;

-- When the closed alert was last built. A finding that was stored later is not part of it.
ALTER TABLE closures ADD COLUMN built REAL;
-- In place of that, how many events it had, if another state wrote it.
ALTER TABLE closures ADD COLUMN count INTEGER;
UPDATE closures SET built = (SELECT stored FROM alerts WHERE id = alert_id);

-- The number of events with which this state last wrote each alert and incident.
CREATE TABLE written (id TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
INSERT INTO written SELECT id, json_extract(CAST(record AS TEXT), '$.count') FROM alerts;
INSERT INTO written SELECT incident_id, sum(count) FROM alerts JOIN written USING (id) GROUP BY 1;

-- An incident's document now says that people were told of it.
INSERT OR IGNORE INTO outbox (kind, id)
SELECT 'incidents', incident_id FROM notices
WHERE sent IS NOT NULL AND incident_id IN (SELECT incident_id FROM alerts);
CREATE INDEX notices_by_incident ON notices (incident_id);
ALTER TABLE notices ADD COLUMN tries INTEGER DEFAULT 0;

-- 0.1.0 cut ::ffff: from ::ffff:0:192.0.2.7, and left what is no address.
UPDATE findings SET ip = '::ffff:' || ip
WHERE ip GLOB '*:*.*' AND ip NOT GLOB '*::*' AND ip NOT GLOB '*:*:*:*:*:*:*';
UPDATE logins SET ip = '::ffff:' || ip
WHERE ip GLOB '*:*.*' AND ip NOT GLOB '*::*' AND ip NOT GLOB '*:*:*:*:*:*:*';

ALTER TABLE cases RENAME TO kinds;
ALTER TABLE kinds RENAME COLUMN ruling TO verdict;
ALTER TABLE findings RENAME COLUMN case_id TO kind_id;
ALTER TABLE habits RENAME TO sightings;

-- Rules' tactics now get their ATT&CK names as they are loaded.
UPDATE alerts SET record = CAST(json_set(CAST(record AS TEXT), '$.detector.tactics', json(replace(replace(
    json_extract(CAST(record AS TEXT), '$.detector.tactics'),
    'stealth', 'defense-evasion'), 'defense-impairment', 'defense-evasion'))) AS BLOB);
