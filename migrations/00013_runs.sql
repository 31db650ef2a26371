-- +goose Up

CREATE TABLE runs (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    root text NOT NULL GENERATED ALWAYS AS (record ->> 'root') STORED REFERENCES runs (id),
    environment text NOT NULL GENERATED ALWAYS AS (record ->> 'environment') STORED,
    release text GENERATED ALWAYS AS (record ->> 'release') STORED REFERENCES releases (id),
    session text GENERATED ALWAYS AS (record ->> 'session') STORED
);
CREATE INDEX ON runs (project, entry);
CREATE INDEX ON runs (root);
CREATE INDEX ON runs (project, session) WHERE session IS NOT NULL;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON runs FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE steps (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    run text NOT NULL GENERATED ALWAYS AS (record ->> 'run') STORED REFERENCES runs (id),
    root text NOT NULL GENERATED ALWAYS AS (record ->> 'root') STORED,
    status text NOT NULL GENERATED ALWAYS AS (record ->> 'status') STORED,
    residual text GENERATED ALWAYS AS (record ->> 'residual') STORED REFERENCES residuals (id)
);
CREATE INDEX ON steps (root);
CREATE INDEX ON steps (run, entry);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON steps FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE confirmations (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    run text NOT NULL GENERATED ALWAYS AS (record ->> 'run') STORED REFERENCES runs (id),
    root text NOT NULL GENERATED ALWAYS AS (record ->> 'root') STORED
);
CREATE INDEX ON confirmations (root);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON confirmations FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE effects (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    run text NOT NULL GENERATED ALWAYS AS (record ->> 'run') STORED REFERENCES runs (id),
    root text NOT NULL GENERATED ALWAYS AS (record ->> 'root') STORED,
    verdict text NOT NULL GENERATED ALWAYS AS (record ->> 'verdict') STORED,
    transition text GENERATED ALWAYS AS (record ->> 'transition') STORED
);
CREATE INDEX ON effects (project, entry);
CREATE INDEX ON effects (root, entry);
CREATE INDEX ON effects (run, entry);
CREATE INDEX ON effects (transition) WHERE transition IS NOT NULL;
CREATE INDEX ON effects (root) WHERE transition IS NOT NULL;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON effects FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE lapses (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    effect text NOT NULL GENERATED ALWAYS AS (record ->> 'effect') STORED REFERENCES effects (id) UNIQUE
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON lapses FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE dispatches (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    effect text NOT NULL GENERATED ALWAYS AS (record ->> 'effect') STORED REFERENCES effects (id) UNIQUE,
    root text NOT NULL GENERATED ALWAYS AS (record ->> 'root') STORED
);
CREATE INDEX ON dispatches (root, entry);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON dispatches FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE observations (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    effect text NOT NULL GENERATED ALWAYS AS (record ->> 'effect') STORED REFERENCES effects (id),
    outcome text NOT NULL GENERATED ALWAYS AS (record ->> 'outcome') STORED
);
CREATE INDEX ON observations (effect);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON observations FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The effects that were dispatched and are neither confirmed nor failed. Each is in doubt once it is due.
CREATE TABLE open_dispatches (
    effect text PRIMARY KEY REFERENCES effects (id),
    project text NOT NULL,
    run text NOT NULL,
    root text NOT NULL,
    due timestamptz NOT NULL
);
CREATE INDEX ON open_dispatches (project);

-- A quarantine's residual has no release.
ALTER TABLE residuals ALTER COLUMN release DROP NOT NULL;
