-- +goose Up

CREATE TABLE impacts (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    candidate text NOT NULL GENERATED ALWAYS AS (record ->> 'candidate') STORED REFERENCES candidates (id)
);
CREATE INDEX ON impacts (project, revision);
CREATE INDEX ON impacts (project, entry);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON impacts FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE assessments (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    impact text NOT NULL GENERATED ALWAYS AS (record ->> 'impact') STORED REFERENCES impacts (id)
);
CREATE INDEX ON assessments (project, revision);
CREATE INDEX ON assessments (impact);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON assessments FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE OR REPLACE VIEW revision_records AS
SELECT project, revision, entry, 'candidate'::text AS kind, record, true AS travels FROM candidates
UNION ALL SELECT project, revision, entry, 'submission', record, true FROM submissions
UNION ALL SELECT project, revision, entry, 'strike', record, true FROM strikes
UNION ALL SELECT project, revision, entry, 'evidence', record, true FROM evidence
UNION ALL SELECT project, revision, entry, 'reading', record, attests FROM readings
UNION ALL SELECT project, revision, entry, 'classification', record, true FROM classifications
UNION ALL SELECT project, revision, entry, 'report', record, true FROM reports
UNION ALL SELECT project, revision, entry, 'paths', record, false FROM report_paths
UNION ALL SELECT project, revision, entry, 'release', record, true FROM releases
UNION ALL SELECT project, revision, entry, 'request', record, false FROM requests
UNION ALL SELECT project, revision, entry, 'review', record, false FROM reviews
UNION ALL SELECT project, revision, entry, 'retraction', record, false FROM retractions
UNION ALL SELECT project, revision, entry, 'override', record, false FROM overrides
UNION ALL SELECT project, revision, entry, 'deployment', record, false FROM deployments
UNION ALL SELECT project, revision, entry, 'withdrawal', record, true FROM withdrawals
UNION ALL SELECT s.project, s.revision, t.entry, 'transition', t.record, false
    FROM release_subjects s JOIN transitions t ON t.id = s.transition
UNION ALL SELECT project, revision, entry, 'impact', record, true FROM impacts
UNION ALL SELECT project, revision, entry, 'assessment', record, true FROM assessments;
