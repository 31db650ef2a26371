-- name: ListEntries :many
-- Entries past most_bytes come without their bodies, but the first always has its own.
SELECT found.id, found.kind, (CASE WHEN row_number() OVER so_far = 1 OR sum(octet_length(found.body)) OVER so_far <= @most_bytes::bigint THEN found.body END)::bytea AS body
FROM (
    SELECT l.id, l.kind, l.body FROM readable_entries l
    WHERE l.project = @project AND l.id < @before AND l.id > @after AND (cardinality(@kinds::text[]) = 0 OR l.kind = ANY(@kinds::text[]))
        AND CASE WHEN @record::text = '' THEN true ELSE jsonb_path_exists(
            convert_from(l.body, 'UTF8')::jsonb, 'strict $.** ? (@ == $id)', jsonb_build_object('id', @record::text)
        ) END
        AND CASE WHEN @actor::text = '' THEN true ELSE (
            SELECT @actor::text IN (who ->> 'id', who ->> 'name') OR lower(@actor::text) = who ->> 'email'
                OR strpos(@actor::text, '@') = 0 AND has_words(who ->> 'name', @actor::text)
            FROM jsonb_extract_path(convert_from(l.body, 'UTF8')::jsonb, 'by') who
        ) END
        AND CASE WHEN NOT @timed::boolean THEN true
            ELSE (convert_from(l.body, 'UTF8')::jsonb ->> 'at')::timestamptz <@ tstzrange(@since::timestamptz, @until::timestamptz) END
    ORDER BY l.id DESC LIMIT @most
) found
WINDOW so_far AS (ORDER BY found.id DESC) ORDER BY found.id DESC;

-- name: GetEntry :one
SELECT id, kind, body FROM readable_entries WHERE project = @project AND record_id = @record_id;

-- name: ListNamedEntries :many
-- Some records by their ids, and some versions of the policy.
SELECT l.id, l.kind, l.body FROM unnest(@ids::text[]) wanted (id)
CROSS JOIN LATERAL (SELECT e.id, e.kind, e.body FROM readable_entries e WHERE e.project = @project AND e.record_id = wanted.id LIMIT 1) l
UNION ALL
SELECT e.id, e.kind, e.body FROM policies p JOIN ledger e ON e.id = p.entry WHERE p.project = @project AND p.version = ANY(@policies::integer[]);

-- name: ListSubmitted :many
-- What was submitted for some revisions, oldest first.
SELECT s.revision, s.candidate, coalesce(s.record ->> 'subject', '')::text AS subject,
    ARRAY(SELECT jsonb_array_elements_text(s.record -> 'authors'))::text[] AS authors
FROM submissions s WHERE s.project = @project AND s.revision = ANY(@revisions::text[]) ORDER BY s.entry;

-- name: ListVersionTitles :many
SELECT v.contract, v.entry, v.number, coalesce(v.record -> 'document' ->> 'title', '')::text AS title
FROM versions v WHERE v.project = @project AND v.contract = ANY(@contracts::text[]) ORDER BY v.entry;

-- name: ListKnownNames :many
-- The people with some verified emails, which are in lower case. It also gives those whose email is not plain ASCII,
-- which only the caller can fold.
SELECT (identity ->> 'email')::text AS email, coalesce(identity ->> 'name', '')::text AS name FROM known_people
WHERE identity -> 'email_verified' = 'true'
    AND (lower((identity ->> 'email') COLLATE "C") = ANY(@emails::text[]) OR (identity ->> 'email') COLLATE "C" ~ '[^!-~]')
ORDER BY seen_at DESC;
