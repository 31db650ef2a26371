-- name: ListComments :many
SELECT c.record, x.record AS erasure FROM comments c LEFT JOIN erasures x ON x.subject = c.id
WHERE c.project = @project AND c.subject = @subject ORDER BY c.entry;

-- name: GetComment :one
SELECT c.record, f.position AS erased_at FROM comments c
LEFT JOIN erasures x ON x.subject = c.id LEFT JOIN leaves f ON f.entry = x.entry WHERE c.entry = @entry;

-- name: ListRepliesTo :many
-- Since a day: each first reply by those who build to a person's comment or question, unless it was erased.
SELECT r.record FROM comments r
WHERE r.project = ANY(@projects::text[]) AND r.record ? 'reply' AND r.record ->> 'at' >= @day::text
    AND r.record ? 'text' AND r.record -> 'by' ->> 'id' <> @person::text
    AND EXISTS (
        SELECT FROM (
            SELECT c.entry FROM comments c
            WHERE c.project = r.project AND c.subject = r.subject AND c.record ? 'to_builders' AND c.record -> 'by' ->> 'id' = @person::text
            UNION ALL SELECT q.entry FROM questions q WHERE q.id = r.subject AND q.record -> 'by' ->> 'id' = @person::text
        ) w WHERE w.entry < r.entry AND NOT EXISTS (
            SELECT FROM comments e WHERE e.project = r.project AND e.subject = r.subject AND e.record ? 'reply' AND e.entry > w.entry AND e.entry < r.entry));
