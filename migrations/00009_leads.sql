-- +goose Up

-- A lead says that a revision has something under a key, so that the rules that look at other
-- revisions find the nearest few without reading the rest. facts.Offers gives them.
CREATE TABLE leads (
    project text NOT NULL,
    key text NOT NULL,
    place bigint NOT NULL,
    revision text NOT NULL,
    PRIMARY KEY (project, key, place)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON leads FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

INSERT INTO leads (project, key, place, revision)
SELECT a.project, concat_ws(' ', 'refuted', result ->> 'contract', result ->> 'digest'), a.entry, a.revision
FROM readings a CROSS JOIN jsonb_array_elements(a.record -> 'results') result
WHERE a.attests AND result ->> 'verdict' = 'violates'
UNION
SELECT a.project, concat_ws(' ', 'attested', result ->> 'contract', result ->> 'digest'),
    (SELECT min(c.entry) FROM candidates c WHERE c.project = a.project AND c.revision = a.revision), a.revision
FROM readings a CROSS JOIN jsonb_array_elements(a.record -> 'results') result
WHERE a.attests AND result ->> 'verdict' = 'satisfies'
    AND EXISTS (SELECT FROM releases r WHERE r.project = a.project AND r.revision = a.revision);

DROP INDEX readings_project_revision_idx1;
ALTER TABLE readings ADD COLUMN control boolean NOT NULL GENERATED ALWAYS AS (record ? 'control') STORED;
CREATE INDEX ON releases (project, environment, entry);
