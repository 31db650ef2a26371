-- +goose Up

CREATE TABLE comments (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    subject text NOT NULL GENERATED ALWAYS AS (record ->> 'subject') STORED
);
CREATE INDEX ON comments (project, subject);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON comments FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
