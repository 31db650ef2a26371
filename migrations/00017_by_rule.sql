-- +goose Up

CREATE TABLE endorsements (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    digest text NOT NULL GENERATED ALWAYS AS (record ->> 'digest') STORED
);
CREATE INDEX ON endorsements (project, digest);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON endorsements FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE rulings (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    contract text NOT NULL GENERATED ALWAYS AS (record ->> 'contract') STORED,
    version integer NOT NULL GENERATED ALWAYS AS ((record ->> 'version')::integer) STORED
);
CREATE INDEX ON rulings (project, contract, version);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON rulings FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
