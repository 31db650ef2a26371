-- name: ListContracts :many
-- Those whose latest version has the words, by when they were first proposed.
SELECT origin.entry, origin.contract FROM versions origin
WHERE origin.project = @project AND origin.number = 1 AND origin.entry < @before
    AND (NOT @only_open::boolean OR origin.contract = ANY(ARRAY(SELECT o.key FROM open_records o WHERE o.project = @project AND o.kind = 'contract')))
    AND (@search::text = '' OR has_words((
    SELECT concat_ws(' ', v.contract, v.record -> 'document' ->> 'title', v.record -> 'document' ->> 'intent',
        (SELECT string_agg(statement #>> '{}', ' ') FROM jsonb_path_query(v.record, '$.document.obligations[*].statement') statement))
    FROM versions v WHERE v.project = origin.project AND v.contract = origin.contract ORDER BY v.number DESC LIMIT 1
), @search))
ORDER BY origin.entry DESC LIMIT @most;

-- name: ListContractKeys :many
SELECT contract FROM versions WHERE project = @project AND number = 1;

-- name: ListNewestClaimants :many
-- For each version of some contracts, the revision that last claimed it, snapshots aside. The newest come first.
SELECT v.contract, v.number AS version, c.revision FROM versions v JOIN LATERAL (
    SELECT n.submission, n.revision FROM claims n WHERE n.project = v.project AND n.contract = v.contract AND n.version = v.number
        AND n.revision NOT LIKE '%+snapshot.%' ORDER BY n.submission DESC LIMIT 1
) c ON true
WHERE v.project = @project AND v.contract = ANY(@contracts::text[]) ORDER BY c.submission DESC;

-- name: ListNewestRevision :many
SELECT revision FROM candidates WHERE project = @project AND revision NOT LIKE '%+snapshot.%' ORDER BY entry DESC LIMIT 1;

-- name: ListWrittenFor :many
-- The contracts that are claimed by a revision of which one of the names is an author.
SELECT DISTINCT c.contract FROM claims c
JOIN submissions s ON s.project = c.project AND s.revision = c.revision
CROSS JOIN jsonb_array_elements_text(s.record -> 'authors') author
WHERE c.project = @project AND s.record -> 'authors' ?| @names::text[] AND author = ANY(@names::text[])
    AND NOT EXISTS (SELECT FROM strikes k WHERE k.project = c.project AND k.revision = c.revision AND k.record ->> 'author' = author);

-- name: ListNamesByEmail :many
SELECT email, name FROM acting_names WHERE project = @project;

-- name: ListIncludingContracts :many
SELECT DISTINCT contract FROM versions WHERE project = @project AND includes IS NOT NULL ORDER BY 1;
