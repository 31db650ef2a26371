-- name: ListComments :many
SELECT c.record, x.record AS erasure FROM comments c LEFT JOIN erasures x ON x.subject = c.id
WHERE c.project = @project AND c.subject = @subject ORDER BY c.entry;

-- name: GetComment :one
SELECT c.record, f.position AS erased_at FROM comments c
LEFT JOIN erasures x ON x.subject = c.id LEFT JOIN leaves f ON f.entry = x.entry WHERE c.entry = @entry;
