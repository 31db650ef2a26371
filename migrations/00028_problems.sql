-- +goose Up

CREATE TABLE problems (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED
);
CREATE INDEX ON problems (project, contract);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON problems FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE problem_steps (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED
);
CREATE INDEX ON problem_steps (project, contract);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON problem_steps FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE fixes (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED
);
CREATE INDEX ON fixes (project, contract);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON fixes FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE OR REPLACE VIEW contract_records AS
SELECT project, contract, entry, 'version'::text AS kind, head AS record FROM versions
UNION ALL SELECT project, contract, entry, 'question', record FROM questions
UNION ALL SELECT project, contract, entry, 'answer', record FROM answers
UNION ALL SELECT project, contract, entry, 'closure', record FROM closures
UNION ALL SELECT project, contract, entry, 'commitment', record FROM commitments
UNION ALL SELECT project, contract, entry, 'decline', record FROM declines
UNION ALL SELECT project, contract, entry, 'agreement', record FROM agreements
UNION ALL SELECT project, contract, entry, 'retirement', record FROM retirements
UNION ALL SELECT project, contract, entry, 'promise', record FROM promises
UNION ALL SELECT project, contract, entry, 'problem', record FROM problems
UNION ALL SELECT project, contract, entry, 'problem_step', record FROM problem_steps
UNION ALL SELECT project, contract, entry, 'fix', record FROM fixes;

-- An inbox's news has the recent replies.
CREATE INDEX ON comments (project, (record ->> 'at')) WHERE record ? 'reply';
