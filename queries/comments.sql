-- name: InsertComment :exec
INSERT INTO comments (entry, record) VALUES (@entry, @record);

-- name: ListComments :many
SELECT record FROM comments WHERE project = @project AND subject = @subject ORDER BY entry;
