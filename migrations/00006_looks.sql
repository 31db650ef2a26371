-- +goose Up

-- What each person saw of a revision's release to an environment: at their latest look, and at the
-- end of the visit before. No decision reads this.
CREATE TABLE looks (
    project text NOT NULL,
    revision text NOT NULL,
    environment text NOT NULL,
    person text NOT NULL,
    latest jsonb NOT NULL,
    latest_at timestamptz NOT NULL,
    earlier jsonb NOT NULL,
    earlier_at timestamptz NOT NULL,
    PRIMARY KEY (project, revision, environment, person)
);

-- The words by which a search finds a revision: its id, subject, authors and claims.
-- +goose StatementBegin
CREATE FUNCTION revision_words(in_project text, of_revision text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT concat_ws(' ', of_revision, string_agg(concat_ws(' ', s.record ->> 'subject', s.record -> 'by' ->> 'name',
        jsonb_path_query_array(s.record, '$.authors[*] ? (@ like_regex "@")')::text,
        jsonb_path_query_array(s.record, '$.claims[*].contract')::text), ' '))
    FROM submissions s WHERE s.project = in_project AND s.revision = of_revision
$$;
-- +goose StatementEnd
