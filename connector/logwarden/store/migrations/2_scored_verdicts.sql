-- The LLM's queue is ordered by activity, and keeps each kind's calibrated score.
ALTER TABLE cases ADD COLUMN activity TEXT DEFAULT 'text';
ALTER TABLE cases ADD COLUMN urgency INTEGER;
-- How many earlier cases have the same template.
ALTER TABLE cases ADD COLUMN siblings INTEGER DEFAULT 0;
ALTER TABLE cases ADD COLUMN margin REAL;
ALTER TABLE cases ADD COLUMN is_explained INTEGER DEFAULT 0;

UPDATE cases SET
    urgency = CASE WHEN priority >= 0.9 THEN 2 WHEN priority >= 0.1 THEN 0 ELSE 1 END,
    is_explained = ruling IS NOT NULL,
    activity = coalesce(
        (SELECT CASE WHEN instr(traces, 'flagged=command ') THEN 'command'
                     WHEN instr(traces, 'flagged=web ') THEN 'web' END
         FROM findings WHERE case_id = cases.id),
        'text'
    );
UPDATE cases SET sample = CAST(
    json_set(CAST(sample AS TEXT), '$.activity', activity,
             '$.subject', json_extract(CAST(sample AS TEXT), '$.text'))
    AS BLOB
);

-- A ruling had its label's probability, and did nothing if it was unfounded or "suspicious".
UPDATE cases SET ruling = CAST(
    json_set(
        old.json,
        '$.score', iif(old.label = 'benign', 1 - coalesce(old.probability, 1), coalesce(old.probability, 0.5)),
        '$.label', iif(is_hostile OR old.label = 'benign', old.label, 'suspicious'),
        '$.is_uncertain', json(iif(old.is_uncertain OR NOT (is_hostile OR old.label = 'benign'), 'true', 'false'))
    ) AS BLOB
)
FROM (
    SELECT id, json, json_extract(json, '$.label') AS label,
           json_extract(json, '$.probability') AS probability,
           json_extract(json, '$.is_uncertain') AS is_uncertain
    FROM (SELECT id, CAST(ruling AS TEXT) AS json FROM cases WHERE ruling IS NOT NULL)
) AS old
WHERE old.id = cases.id;

DROP INDEX waiting_cases;
CREATE INDEX waiting_cases ON cases (failures / 2, urgency, activity) WHERE judge IS NULL;
CREATE INDEX cases_by_activity ON cases (activity);
CREATE INDEX cases_by_template ON cases (template_id);
