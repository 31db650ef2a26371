-- name: InsertEvidence :exec
INSERT INTO evidence (entry, record) VALUES (@entry, @record);

-- name: InsertReading :exec
INSERT INTO readings (entry, record) VALUES (@entry, @record);

-- name: InsertClassification :exec
INSERT INTO classifications (entry, record) VALUES (@entry, @record);


-- name: GetEvidence :one
SELECT record FROM evidence WHERE project = @project AND id = @id;

-- name: ListEvidence :many
SELECT e.entry, e.record FROM evidence e
WHERE e.project = @project AND e.revision = @revision AND e.entry < @before
    AND (@verdict::text = '' OR e.record -> 'summary' ->> 'verdict' = @verdict AND NOT e.record ? 'control')
    AND (@search::text = '' OR has_words(concat_ws(' ', e.record ->> 'name', e.record -> 'by' ->> 'name',
        e.record ->> 'environment', e.record ->> 'variant',
        (SELECT jsonb_path_query_array(m.remarks, '$.failures[*].*')::text FROM evidence_remarks m WHERE m.evidence = e.id)), @search))
ORDER BY e.entry DESC LIMIT @most;

-- name: GetChunk :one
SELECT data FROM evidence_chunks WHERE project = @project AND digest = @digest AND number = @number;

-- name: InsertChunk :execrows
INSERT INTO evidence_chunks (project, digest, number, data) VALUES (@project, @digest, @number, @data) ON CONFLICT DO NOTHING;

-- name: InsertRemarks :exec
INSERT INTO evidence_remarks (evidence, remarks) VALUES (@evidence, @remarks);

-- name: ListRemarks :many
SELECT evidence, remarks FROM evidence_remarks WHERE evidence = ANY(@ids::text[]);
