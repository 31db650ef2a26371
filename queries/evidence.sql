-- name: InsertEvidence :exec
INSERT INTO evidence (entry, record) VALUES (@entry, @record);

-- name: InsertReading :exec
INSERT INTO readings (entry, record) VALUES (@entry, @record);

-- name: InsertClassification :exec
INSERT INTO classifications (entry, record) VALUES (@entry, @record);


-- name: GetEvidenceRevision :one
SELECT revision FROM evidence WHERE project = @project AND id = @id;

-- name: InsertChunk :execrows
INSERT INTO evidence_chunks (project, digest, number, data) VALUES (@project, @digest, @number, @data) ON CONFLICT DO NOTHING;

-- name: InsertRemarks :exec
INSERT INTO evidence_remarks (evidence, remarks) VALUES (@evidence, @remarks);

-- name: ListRemarks :many
SELECT evidence, remarks FROM evidence_remarks WHERE evidence = ANY(@ids::text[]);
