-- The rules for logins to any product go on with the windows of those for one product each.
CREATE TEMPORARY TABLE successors (former TEXT PRIMARY KEY, successor TEXT);
INSERT INTO successors VALUES
    ('43b8e379-cc6d-4c8b-8474-ec04457f357c', 'c18c6856-da6b-4b28-8fe3-346c045b9ef7'),
    ('efed65fd-0579-4d68-93e5-7a8360a34a7e', 'c18c6856-da6b-4b28-8fe3-346c045b9ef7'),
    ('9aae1c1c-b55d-4b06-aa02-2703efe2d24a', '46ce6e7d-b370-431b-911a-4510de43e806'),
    ('d2f5e35c-2d9f-4eaf-8e55-72ae4f6df77a', 'f69b080b-b38c-4eef-b774-5364c3ff6221'),
    ('ac133b0d-aaef-4018-a991-2ff54941b3b6', 'f66c7a4c-6c45-460a-ab8b-cc93e157475f');
UPDATE OR IGNORE findings SET detector = successor
FROM successors WHERE detector = former AND fired_at IS NULL;
DROP TABLE successors;

UPDATE OR IGNORE findings SET entity = replace(entity, 'host.name=', 'logwarden.target=')
WHERE detector = '77e8d070-4466-4eb5-916e-d4ef14075d6c' AND fired_at IS NULL;

-- Lines that may be logins, until the LLM has said how to read them.
CREATE TABLE waiting_lines (ref TEXT UNIQUE, template_id TEXT, event BLOB, stored REAL);
CREATE INDEX waiting_lines_by_template ON waiting_lines (template_id);
