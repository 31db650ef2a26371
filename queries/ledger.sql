-- name: ListEntries :many
-- A search reads a record's texts, and not the names of its fields. Entries past most_bytes come
-- without their bodies, but the first always has its own.
SELECT found.id, (CASE WHEN row_number() OVER so_far = 1 OR sum(octet_length(found.body)) OVER so_far <= @most_bytes::bigint THEN found.body END)::bytea AS body
FROM (
    SELECT l.id, l.body FROM readable_entries l
    WHERE l.project = @project AND l.id < @before AND l.id > @after AND (cardinality(@kinds::text[]) = 0 OR l.kind = ANY(@kinds::text[]))
        AND CASE WHEN @search::text = '' THEN true ELSE has_words((
            SELECT string_agg(words #>> '{}', ' ') FROM jsonb_path_query(convert_from(l.body, 'UTF8')::jsonb, 'strict $.** ? (@.type() == "string")') words
        ), @search::text) END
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
SELECT body FROM readable_entries WHERE project = @project AND record_id = @record_id;
