-- +goose Up

-- A command line's sign-in. It has a code until a person confirms it, and from then on their identity.
CREATE TABLE logins (
    id text PRIMARY KEY,
    hash bytea NOT NULL UNIQUE,
    computer text NOT NULL,
    code text UNIQUE,
    person text,
    identity jsonb,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    CHECK ((code IS NULL) = (identity IS NOT NULL) AND (person IS NULL) = (identity IS NULL))
);
CREATE INDEX ON logins (person);
