-- +goose Up

CREATE TABLE channels (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED
);
CREATE INDEX ON channels (project);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON channels FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- A channel's address and signing key, which never enter the ledger, and go when the channel does.
CREATE TABLE channel_secrets (
    channel text PRIMARY KEY REFERENCES channels (id),
    url text NOT NULL,
    secret text NOT NULL
);

-- What the provider last said of each person, so that a grant to a group can reach them.
CREATE TABLE known_people (
    id text PRIMARY KEY,
    identity jsonb NOT NULL,
    seen_at timestamptz NOT NULL
);

CREATE TABLE mutes (
    project text NOT NULL,
    address text NOT NULL,
    PRIMARY KEY (project, address)
);

-- Events that have not yet been turned into deliveries.
CREATE TABLE announcements (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project text NOT NULL,
    event jsonb NOT NULL
);
CREATE INDEX ON announcements (project);

-- One message to one address or channel. The unique key is what makes it go once.
CREATE TABLE deliveries (
    entry bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    project text NOT NULL,
    key text NOT NULL,
    recipient text NOT NULL,
    reminder boolean NOT NULL,
    medium text NOT NULL,
    name text NOT NULL,
    message jsonb NOT NULL,
    status text NOT NULL CHECK (status IN ('pending', 'sent', 'failed', 'skipped')),
    attempts integer NOT NULL DEFAULT 0,
    outcome text NOT NULL DEFAULT '',
    at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (project, key, recipient, reminder)
);
CREATE INDEX ON deliveries (project, entry);
CREATE INDEX ON deliveries (recipient, at);
