-- name: GetErasure :one
-- That of a comment or an upload. Uploads of the same file share one.
SELECT x.record FROM erasures x WHERE x.project = @project
    AND (x.subject = @id::text OR x.file = (SELECT e.record ->> 'file' FROM evidence e WHERE e.id = @id::text AND e.project = @project));

-- name: FileErased :one
SELECT file_erased(@project::text, @digest::text)::boolean;

-- name: LockFiles :exec
-- Waits for the uploads that file_erased has answered, and keeps others waiting.
SELECT pg_advisory_xact_lock(hashtextextended('files ' || @project::text, 0));
