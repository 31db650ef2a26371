-- name: ListFailingForgesIn :many
SELECT project, failure, failed_at FROM forge_connections WHERE project = ANY(@projects::text[]) AND failed_at IS NOT NULL;
