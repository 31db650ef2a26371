-- +goose Up

-- Status is a projection of the records, kept beside them in the same transaction.

CREATE TABLE transition_status (
    transition text PRIMARY KEY REFERENCES transitions (id),
    project text NOT NULL,
    subject text NOT NULL,
    status text NOT NULL CHECK (status IN ('held', 'admitted', 'rejected', 'cancelled', 'superseded', 'expired')),
    decision text REFERENCES decisions (id)
);
CREATE UNIQUE INDEX one_held_transition ON transition_status (project, subject) WHERE status = 'held';

CREATE TABLE release_status (
    release text PRIMARY KEY REFERENCES releases (id),
    project text NOT NULL,
    environment text NOT NULL,
    status text NOT NULL CHECK (status IN ('active', 'superseded', 'withdrawn'))
);
CREATE UNIQUE INDEX one_active_release ON release_status (project, environment) WHERE status = 'active';

-- Evidence files, and the messages in them. No decision reads these.

CREATE TABLE evidence_chunks (
    project text NOT NULL,
    digest text NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (project, digest, number)
);

CREATE TABLE evidence_remarks (
    evidence text PRIMARY KEY REFERENCES evidence (id),
    remarks jsonb NOT NULL
);

-- Secrets, which never enter the ledger. Those that clients present are stored hashed.

CREATE TABLE token_secrets (
    hash bytea PRIMARY KEY,
    token text NOT NULL UNIQUE REFERENCES tokens (id)
);

CREATE TABLE sessions (
    hash bytea PRIMARY KEY,
    identity jsonb NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE server_keys (
    name text PRIMARY KEY,
    key bytea NOT NULL
);

-- The replies to requests that carried an Idempotency-Key.
CREATE TABLE replies (
    key text PRIMARY KEY,
    fingerprint text NOT NULL,
    made boolean NOT NULL,
    reply bytea NOT NULL,
    at timestamptz NOT NULL
);
CREATE INDEX ON replies (at);
