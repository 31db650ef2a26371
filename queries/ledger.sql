-- name: InsertEntry :one
INSERT INTO ledger (project, kind, record_id, body) VALUES (@project, @kind, @record_id, @body) RETURNING id;

-- name: ListEntries :many
SELECT id, body FROM ledger WHERE project = @project AND id < @before ORDER BY id DESC LIMIT @most;

-- name: GetEntry :one
SELECT body FROM ledger WHERE project = @project AND record_id = @record_id;
