-- name: GetProblemContract :one
SELECT contract FROM problems WHERE project = @project AND id = @id;

-- name: ListKnownProblems :many
SELECT id FROM problems WHERE project = @project AND id = ANY(@ids::text[]);

-- name: ListContractsWithProblems :many
-- Of those that are not retired.
SELECT o.key FROM open_records o WHERE o.project = @project AND o.kind = 'contract'
    AND EXISTS (SELECT FROM problems p WHERE p.project = o.project AND p.contract = o.key);

-- name: ListCommentsByID :many
SELECT c.record, x.record AS erasure FROM comments c LEFT JOIN erasures x ON x.subject = c.id WHERE c.id = ANY(@ids::text[]);

-- name: ListLastBuilt :many
-- The newest revision that claims a contract.
SELECT revision FROM claims WHERE project = @project AND contract = @contract AND revision NOT LIKE '%+snapshot.%'
ORDER BY submission DESC LIMIT 1;

-- name: FileKept :one
SELECT EXISTS (SELECT FROM evidence_chunks WHERE project = @project AND digest = @digest AND number = 0)::boolean;

-- name: EraseProblemPicture :exec
-- Of the problem whose words a comment holds. To whatever else has the same bytes, they have expired.
WITH deleted AS (
    DELETE FROM evidence_chunks c USING problems p
    WHERE p.project = @project::text AND p.record ->> 'comment' = @comment::text AND c.project = p.project AND c.digest = p.record ->> 'picture'
    RETURNING c.digest
)
INSERT INTO expired_files (project, digest, at) SELECT DISTINCT @project::text, deleted.digest, now() FROM deleted
ON CONFLICT (project, digest) DO UPDATE SET at = excluded.at;

-- name: ListRepairsWithoutProblem :many
-- The impacts that were once assessed as needing repair and never had a problem, unless the project has gone on without
-- their revision: it is neither held nor active, and something was released after that assessment.
SELECT i.record FROM impacts i WHERE EXISTS (
    SELECT FROM assessments a WHERE a.impact = i.id AND a.record ->> 'outcome' = 'repair' AND (
        NOT EXISTS (SELECT FROM releases r WHERE r.project = i.project AND r.entry > a.entry)
        OR EXISTS (SELECT FROM release_status s JOIN releases r ON r.id = s.release WHERE s.project = i.project AND s.status = 'active' AND r.revision = i.revision)
        OR EXISTS (
            SELECT FROM transition_status s JOIN release_subjects r ON r.transition = s.transition
            WHERE s.project = i.project AND s.status = 'held' AND r.revision = i.revision
        )
    )
) AND NOT EXISTS (SELECT FROM problems p WHERE p.project = i.project AND p.contract = i.record ->> 'contract' AND p.record ->> 'impact' = i.id)
ORDER BY i.entry;

-- name: ListUnrepliedIn :many
-- For each subject on which a requester waits for those who build, their comments since the last reply, oldest first.
SELECT c.record FROM open_records o JOIN comments c ON c.project = o.project AND c.subject = o.key AND c.entry >= o.entry
WHERE o.project = ANY(@projects::text[]) AND o.kind = 'unreplied' AND c.record ? 'to_builders' AND c.record ? 'text' ORDER BY c.entry;

-- name: ListUnrepliedQuestionsIn :many
-- The questions that a requester put to those who build, and that none of them has replied to.
SELECT o.key FROM open_records o JOIN questions q ON q.entry = o.entry WHERE o.project = ANY(@projects::text[]) AND o.kind = 'unreplied';

-- name: ListWaitingOn :many
-- The emails of those who wait for a reply on a subject.
SELECT DISTINCT coalesce(w.record -> 'by' ->> 'email', '')::text AS email FROM open_records o CROSS JOIN LATERAL (
    SELECT c.record FROM comments c WHERE c.project = o.project AND c.subject = o.key AND c.entry >= o.entry AND c.record ? 'to_builders'
    UNION ALL SELECT q.record FROM questions q WHERE q.entry = o.entry
) w WHERE o.project = @project AND o.kind = 'unreplied' AND o.key = @subject;
