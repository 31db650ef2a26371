-- name: InsertResidual :exec
INSERT INTO residuals (entry, record) VALUES (@entry, @record);

-- name: InsertResolution :exec
INSERT INTO resolutions (entry, record) VALUES (@entry, @record);


-- name: GetResidual :one
SELECT r.entry, r.record AS residual, c.record AS resolution FROM residuals r LEFT JOIN resolutions c ON c.residual = r.id
WHERE r.project = @project AND r.id = @id;

-- name: ListResiduals :many
SELECT r.entry, r.record AS residual, c.record AS resolution FROM residuals r LEFT JOIN resolutions c ON c.residual = r.id
WHERE r.project = @project AND r.entry < @before ORDER BY r.entry DESC LIMIT @most;

-- name: ListOpenResiduals :many
SELECT r.record FROM residuals r
WHERE r.project = @project AND NOT EXISTS (SELECT FROM resolutions c WHERE c.residual = r.id) ORDER BY r.entry;
