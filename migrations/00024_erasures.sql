-- +goose Up

CREATE TABLE erasures (
    entry bigint PRIMARY KEY REFERENCES ledger (id),
    record jsonb NOT NULL,
    id text NOT NULL GENERATED ALWAYS AS (record ->> 'id') STORED UNIQUE,
    project text NOT NULL GENERATED ALWAYS AS (record ->> 'project') STORED,
    subject text NOT NULL GENERATED ALWAYS AS (record ->> 'subject') STORED UNIQUE,
    file text GENERATED ALWAYS AS (record ->> 'file') STORED,
    UNIQUE (project, file)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON erasures FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- From here on, a comment's entry holds a digest of its text, and only its row of comments holds the text.
-- A server of release 1.0.0 that is still running must add none of the earlier kind.
ALTER TABLE comments ADD CONSTRAINT text_has_digest CHECK (record ? 'digest' OR NOT record ? 'text') NOT VALID;

-- The ledger as people read it, with the comments' text.
CREATE VIEW readable_entries AS
SELECT l.id, l.project, l.kind, l.record_id,
    (CASE WHEN l.kind = 'comment' THEN (SELECT convert_to(c.record::text, 'UTF8') FROM comments c WHERE c.entry = l.id) ELSE l.body END)::bytea AS body
FROM ledger l;

-- Whether a file was erased. The answer holds until the transaction ends, since an erasure takes this
-- lock exclusively. Take it before the project's lock, to avoid a deadlock.
-- +goose StatementBegin
CREATE FUNCTION file_erased(in_project text, digest text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(hashtextextended('files ' || in_project, 0));
    RETURN EXISTS (SELECT FROM erasures x WHERE x.project = in_project AND x.file = digest);
END
$$;
-- +goose StatementEnd

-- Storing an erasure is what erases, so there is never one without the other. A stored reply that may
-- quote the text is emptied and not deleted, or a retry would run its request a second time.
-- +goose StatementBegin
CREATE FUNCTION erase() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    kept jsonb;
BEGIN
    IF NEW.file IS NOT NULL THEN
        DELETE FROM evidence_chunks WHERE project = NEW.project AND digest = NEW.file;
        DELETE FROM evidence_remarks m USING evidence e WHERE e.id = m.evidence AND e.project = NEW.project AND e.record ->> 'file' = NEW.file;
        UPDATE replies SET reply = '' WHERE position(convert_to(NEW.file, 'UTF8') IN reply) > 0
            AND position(convert_to('/projects/' || NEW.project || '/', 'UTF8') IN reply) > 0;
        RETURN NULL;
    END IF;

    UPDATE comments SET record = (record - 'text' - 'salt') || jsonb_strip_nulls(jsonb_build_object('leaf', NEW.record -> 'leaf'))
    WHERE project = NEW.project AND id = NEW.subject RETURNING record INTO STRICT kept;
    IF NOT kept ? 'digest' THEN
        UPDATE ledger SET body = convert_to(kept::text, 'UTF8') WHERE project = NEW.project AND record_id = NEW.subject;
    END IF;
    -- A question quotes whoever is unsure of it without the comment's id.
    UPDATE replies SET reply = '' WHERE position(convert_to(NEW.subject, 'UTF8') IN reply) > 0
        OR kept ? 'unsure' AND position(convert_to(kept ->> 'subject', 'UTF8') IN reply) > 0;
    RETURN NULL;
END
$$;
-- +goose StatementEnd
CREATE TRIGGER erase AFTER INSERT ON erasures FOR EACH ROW EXECUTE FUNCTION erase();

-- The two updates above come from a trigger. Any that a client sends is still refused.
DROP TRIGGER append_only ON comments;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON comments FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION refuse_change();
DROP TRIGGER append_only ON ledger;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION refuse_change();

-- This refused the entries of servers from before release 1.0.0.
ALTER TABLE ledger ALTER COLUMN topic DROP DEFAULT;
DROP FUNCTION refuse_without_topic;
