-- name: ExpireFiles :execrows
-- Deletes the oldest files, each whole, and passes over one that is being uploaded. The further minute is
-- that in which InsertChunk does not note another upload.
WITH due AS MATERIALIZED (
    SELECT f.project, f.digest FROM evidence_chunks f
    WHERE f.number = 0 AND f.uploaded_at < now() - make_interval(secs => sqlc.arg(keep_seconds)::bigint + 60)
    ORDER BY f.uploaded_at LIMIT @most FOR UPDATE SKIP LOCKED
), deleted AS (
    DELETE FROM evidence_chunks c USING due WHERE c.project = due.project AND c.digest = due.digest
)
INSERT INTO expired_files (project, digest, at) SELECT due.project, due.digest, now() FROM due
ON CONFLICT (project, digest) DO UPDATE SET at = excluded.at;

-- name: GetFileExpiry :one
SELECT at FROM expired_files WHERE project = @project AND digest = @digest;

-- name: PruneDeliveries :execrows
-- A stopped channel keeps the entry that says why. One that is still pending has lost its job.
DELETE FROM deliveries WHERE entry IN (
    SELECT d.entry FROM deliveries d
    WHERE d.at < now() - interval '90 days'
        AND NOT (d.gone AND d.medium <> 'email' AND NOT EXISTS (SELECT FROM revocations r WHERE r.subject = d.recipient))
    ORDER BY d.at LIMIT @most FOR UPDATE SKIP LOCKED
);
