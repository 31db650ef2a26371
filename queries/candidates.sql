-- name: InsertCandidate :exec
INSERT INTO candidates (entry, record) VALUES (@entry, @record);

-- name: InsertSubmission :exec
INSERT INTO submissions (entry, record) VALUES (@entry, @record);

-- name: InsertStrike :exec
INSERT INTO strikes (entry, record) VALUES (@entry, @record);


-- name: InsertClaims :exec
INSERT INTO claims (submission, project, revision, contract, version)
SELECT s.entry, s.project, s.revision, claim ->> 'contract', (claim ->> 'version')::integer
FROM submissions s CROSS JOIN jsonb_array_elements(s.record -> 'claims') claim WHERE s.entry = @entry;

-- name: GetCandidate :one
SELECT record FROM candidates WHERE project = @project AND id = @id;

-- name: ListCandidates :many
SELECT entry, record FROM candidates
WHERE project = @project AND (@revision::text = '' OR revision = @revision) AND entry < @before
ORDER BY entry DESC LIMIT @most;
