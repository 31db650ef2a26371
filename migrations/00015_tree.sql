-- +goose Up

-- Entries that are in no tree yet. Ids are drawn before commit, so a cursor over them would skip some.
CREATE TABLE pending_entries (
    project text NOT NULL,
    entry bigint NOT NULL,
    PRIMARY KEY (project, entry)
);

-- A trigger, so that it also holds for a server of an earlier release that is still running.
-- +goose StatementBegin
CREATE FUNCTION leave_pending() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO pending_entries (project, entry) VALUES (NEW.project, NEW.id);
    RETURN NULL;
END
$$;
-- +goose StatementEnd
CREATE TRIGGER leave_pending AFTER INSERT ON ledger FOR EACH ROW EXECUTE FUNCTION leave_pending();
INSERT INTO pending_entries (project, entry) SELECT project, id FROM ledger;

-- Each project's tree, from position 0. A leaf's hashes are its own, and then those of the subtrees
-- that it completes, 32 bytes for each level.
CREATE TABLE leaves (
    project text NOT NULL,
    position bigint NOT NULL,
    entry bigint NOT NULL UNIQUE,
    hashes bytea NOT NULL,
    PRIMARY KEY (project, position)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON leaves FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The instance's keys. The last signs, and each but the first has the note in which it took over.
CREATE TABLE signing_keys (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    public text NOT NULL UNIQUE,
    rotation text NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON signing_keys FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The private half of a key that the server made itself, until it is retired.
CREATE TABLE signing_secrets (
    public text PRIMARY KEY REFERENCES signing_keys (public),
    secret text NOT NULL
);

-- The last checkpoint that went to each channel that asked for them.
CREATE TABLE sent_checkpoints (
    channel text PRIMARY KEY REFERENCES channels (id),
    size bigint NOT NULL
);
