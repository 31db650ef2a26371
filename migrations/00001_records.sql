-- +goose Up

-- Every record has an entry here, which holds its canonical bytes.
CREATE TABLE ledger (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project text NOT NULL,
    kind text NOT NULL,
    record_id text NOT NULL,
    body bytea NOT NULL,
    UNIQUE (project, record_id)
);
CREATE INDEX ON ledger (project, id);

-- Each kind of record also has a table, for its keys and indexes. They are generated from the
-- record, so they cannot disagree with it. A `head` is the record less its bulk.
CREATE TABLE record_columns (
    entry bigint PRIMARY KEY,
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED
);

-- Projects and who may act in them.

CREATE TABLE projects (
    LIKE record_columns INCLUDING ALL
);

CREATE TABLE policies (
    LIKE record_columns INCLUDING ALL,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED,
    head jsonb NOT NULL GENERATED ALWAYS AS (record - 'document' - 'source') STORED,
    UNIQUE (project, version)
);

CREATE TABLE grants (
    LIKE record_columns INCLUDING ALL,
    issuer text NOT NULL GENERATED ALWAYS AS (record ->> 'issuer') STORED
);
CREATE INDEX ON grants (project, entry);

CREATE TABLE tokens (
    LIKE record_columns INCLUDING ALL
);
CREATE INDEX ON tokens (project, entry);

CREATE TABLE revocations (
    LIKE record_columns INCLUDING ALL,
    subject text NOT NULL GENERATED ALWAYS AS (record ->> 'subject') STORED
);
CREATE INDEX ON revocations (project);
CREATE INDEX ON revocations (subject);

-- Contracts.

CREATE TABLE versions (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    number integer NOT NULL GENERATED ALWAYS AS ((record ->> 'number')::integer) STORED,
    head jsonb NOT NULL GENERATED ALWAYS AS (record - 'document' - 'source') STORED,
    UNIQUE (project, contract, number)
);

CREATE TABLE questions (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED,
    revision text GENERATED ALWAYS AS (record ->> 'revision') STORED,
    FOREIGN KEY (project, contract, version) REFERENCES versions (project, contract, number)
);
CREATE INDEX ON questions (project, contract);
CREATE INDEX ON questions (project, revision) WHERE revision IS NOT NULL;

CREATE TABLE answers (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    question text NOT NULL GENERATED ALWAYS AS (record ->> 'question') STORED REFERENCES questions (id)
);
CREATE INDEX ON answers (project, contract);

CREATE TABLE closures (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    question text NOT NULL GENERATED ALWAYS AS (record ->> 'question') STORED REFERENCES questions (id) UNIQUE
);
CREATE INDEX ON closures (project, contract);

CREATE TABLE commitments (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED,
    FOREIGN KEY (project, contract, version) REFERENCES versions (project, contract, number)
);
CREATE INDEX ON commitments (project, contract);

CREATE TABLE declines (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED,
    FOREIGN KEY (project, contract, version) REFERENCES versions (project, contract, number)
);
CREATE INDEX ON declines (project, contract);

CREATE TABLE agreements (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED,
    FOREIGN KEY (project, contract, version) REFERENCES versions (project, contract, number),
    UNIQUE (project, contract, version)
);

CREATE TABLE retirements (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED,
    FOREIGN KEY (project, contract, version) REFERENCES versions (project, contract, number),
    UNIQUE (project, contract)
);

-- Candidates and evidence.

CREATE TABLE candidates (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    digest text NOT NULL GENERATED ALWAYS AS (record ->> 'digest') STORED,
    UNIQUE (project, revision, digest)
);
CREATE INDEX ON candidates (project, entry);

CREATE TABLE submissions (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    candidate text NOT NULL GENERATED ALWAYS AS (record ->> 'candidate') STORED REFERENCES candidates (id)
);
CREATE INDEX ON submissions (project, revision);

CREATE TABLE strikes (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED
);
CREATE INDEX ON strikes (project, revision);

CREATE TABLE evidence (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    candidate text NOT NULL GENERATED ALWAYS AS (record ->> 'candidate') STORED REFERENCES candidates (id)
);
CREATE INDEX ON evidence (project, revision);

CREATE TABLE readings (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    evidence text NOT NULL GENERATED ALWAYS AS (record ->> 'evidence') STORED REFERENCES evidence (id),
    attests boolean NOT NULL GENERATED ALWAYS AS ((record ->> 'attests')::boolean) STORED
);
CREATE INDEX ON readings (project, revision);
CREATE INDEX ON readings (project) INCLUDE (revision) WHERE attests;

CREATE TABLE classifications (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    evidence text NOT NULL GENERATED ALWAYS AS (record ->> 'evidence') STORED REFERENCES evidence (id)
);
CREATE INDEX ON classifications (project, revision);

-- Transitions, of every type, and what follows from them.

CREATE TABLE transitions (
    LIKE record_columns INCLUDING ALL,
    type text NOT NULL GENERATED ALWAYS AS (record ->> 'type') STORED,
    environment text NOT NULL GENERATED ALWAYS AS (record ->> 'environment') STORED,
    subject text NOT NULL GENERATED ALWAYS AS (record ->> 'subject') STORED
);
CREATE INDEX ON transitions (project, entry);

CREATE TABLE requests (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    transition text NOT NULL GENERATED ALWAYS AS (record ->> 'transition') STORED REFERENCES transitions (id)
);
CREATE INDEX ON requests (project, revision);

CREATE TABLE reviews (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    transition text NOT NULL GENERATED ALWAYS AS (record ->> 'transition') STORED REFERENCES transitions (id)
);
CREATE INDEX ON reviews (project, revision);

CREATE TABLE retractions (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    transition text NOT NULL GENERATED ALWAYS AS (record ->> 'transition') STORED REFERENCES transitions (id)
);
CREATE INDEX ON retractions (project, revision);

CREATE TABLE overrides (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    transition text NOT NULL GENERATED ALWAYS AS (record ->> 'transition') STORED REFERENCES transitions (id) UNIQUE
);
CREATE INDEX ON overrides (project, revision);

CREATE TABLE decisions (
    LIKE record_columns INCLUDING ALL,
    transition text NOT NULL GENERATED ALWAYS AS (record ->> 'transition') STORED REFERENCES transitions (id),
    head jsonb NOT NULL GENERATED ALWAYS AS (record - 'read') STORED
);
CREATE INDEX ON decisions (transition, entry);

CREATE TABLE endings (
    LIKE record_columns INCLUDING ALL,
    transition text NOT NULL GENERATED ALWAYS AS (record ->> 'transition') STORED REFERENCES transitions (id) UNIQUE
);

CREATE TABLE releases (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    transition text NOT NULL GENERATED ALWAYS AS (record ->> 'transition') STORED REFERENCES transitions (id) UNIQUE,
    environment text NOT NULL GENERATED ALWAYS AS (record ->> 'environment') STORED
);
CREATE INDEX ON releases (project, revision);
CREATE INDEX ON releases (project, entry);

CREATE TABLE promises (
    LIKE record_columns INCLUDING ALL,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED,
    release text NOT NULL GENERATED ALWAYS AS (record ->> 'release') STORED REFERENCES releases (id),
    FOREIGN KEY (project, contract, version) REFERENCES versions (project, contract, number)
);
CREATE INDEX ON promises (project, contract);

CREATE TABLE deployments (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    release text NOT NULL GENERATED ALWAYS AS (record ->> 'release') STORED REFERENCES releases (id)
);
CREATE INDEX ON deployments (project, revision);

CREATE TABLE withdrawals (
    LIKE record_columns INCLUDING ALL,
    revision text NOT NULL GENERATED ALWAYS AS (record ->> 'revision') STORED,
    release text NOT NULL GENERATED ALWAYS AS (record ->> 'release') STORED REFERENCES releases (id) UNIQUE
);
CREATE INDEX ON withdrawals (project, revision);

CREATE TABLE residuals (
    LIKE record_columns INCLUDING ALL,
    release text NOT NULL GENERATED ALWAYS AS (record ->> 'release') STORED REFERENCES releases (id)
);
CREATE INDEX ON residuals (project, entry);

CREATE TABLE resolutions (
    LIKE record_columns INCLUDING ALL,
    residual text NOT NULL GENERATED ALWAYS AS (record ->> 'residual') STORED REFERENCES residuals (id) UNIQUE
);

DROP TABLE record_columns;

-- The subject of each transition of type release.
CREATE TABLE release_subjects (
    transition text PRIMARY KEY REFERENCES transitions (id),
    project text NOT NULL,
    revision text NOT NULL,
    candidate text NOT NULL REFERENCES candidates (id)
);
CREATE INDEX ON release_subjects (project, revision);
CREATE INDEX ON release_subjects (candidate);

-- The claims of each submission.
CREATE TABLE claims (
    submission bigint NOT NULL REFERENCES submissions (entry),
    project text NOT NULL,
    revision text NOT NULL,
    contract text NOT NULL,
    version integer NOT NULL,
    PRIMARY KEY (project, contract, version, submission),
    FOREIGN KEY (project, contract, version) REFERENCES versions (project, contract, number)
);
CREATE INDEX ON claims (project, revision);

-- No record lacks its entry, and nothing above is ever changed or removed.

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the table % is append-only', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END
$$;
-- +goose StatementEnd

-- +goose StatementBegin
DO $$
DECLARE
    records text[] := ARRAY[
        'projects', 'policies', 'grants', 'tokens', 'revocations', 'versions', 'questions',
        'answers', 'closures', 'commitments', 'declines', 'agreements', 'retirements', 'candidates',
        'submissions', 'strikes', 'evidence', 'readings', 'classifications', 'transitions',
        'requests', 'reviews', 'retractions', 'overrides', 'decisions', 'endings', 'releases',
        'promises', 'deployments', 'withdrawals', 'residuals', 'resolutions'
    ];
    name text;
BEGIN
    FOREACH name IN ARRAY records LOOP
        EXECUTE format('ALTER TABLE %I ADD FOREIGN KEY (entry) REFERENCES ledger (id)', name);
    END LOOP;
    FOREACH name IN ARRAY records || ARRAY['ledger', 'release_subjects', 'claims'] LOOP
        EXECUTE format('CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I '
            'FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()', name);
    END LOOP;
END
$$;
-- +goose StatementEnd

-- What the rules read, by what it is about.

CREATE VIEW contract_records AS
SELECT project, contract, entry, 'version'::text AS kind, head AS record FROM versions
UNION ALL SELECT project, contract, entry, 'question', record FROM questions
UNION ALL SELECT project, contract, entry, 'answer', record FROM answers
UNION ALL SELECT project, contract, entry, 'closure', record FROM closures
UNION ALL SELECT project, contract, entry, 'commitment', record FROM commitments
UNION ALL SELECT project, contract, entry, 'decline', record FROM declines
UNION ALL SELECT project, contract, entry, 'agreement', record FROM agreements
UNION ALL SELECT project, contract, entry, 'retirement', record FROM retirements
UNION ALL SELECT project, contract, entry, 'promise', record FROM promises;

-- `travels` marks what it takes to weigh an attestation for a later revision.
CREATE VIEW revision_records AS
SELECT project, revision, entry, 'candidate'::text AS kind, record, true AS travels FROM candidates
UNION ALL SELECT project, revision, entry, 'submission', record, true FROM submissions
UNION ALL SELECT project, revision, entry, 'strike', record, true FROM strikes
UNION ALL SELECT project, revision, entry, 'evidence', record, true FROM evidence
UNION ALL SELECT project, revision, entry, 'reading', record, attests FROM readings
UNION ALL SELECT project, revision, entry, 'classification', record, true FROM classifications
UNION ALL SELECT project, revision, entry, 'release', record, true FROM releases
UNION ALL SELECT project, revision, entry, 'request', record, false FROM requests
UNION ALL SELECT project, revision, entry, 'review', record, false FROM reviews
UNION ALL SELECT project, revision, entry, 'retraction', record, false FROM retractions
UNION ALL SELECT project, revision, entry, 'override', record, false FROM overrides
UNION ALL SELECT project, revision, entry, 'deployment', record, false FROM deployments
UNION ALL SELECT project, revision, entry, 'withdrawal', record, true FROM withdrawals
UNION ALL SELECT s.project, s.revision, t.entry, 'transition', t.record, false
    FROM release_subjects s JOIN transitions t ON t.id = s.transition;
