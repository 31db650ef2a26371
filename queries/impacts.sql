-- name: InsertImpact :exec
INSERT INTO impacts (entry, record) VALUES (@entry, @record);

-- name: InsertAssessment :exec
INSERT INTO assessments (entry, record) VALUES (@entry, @record);

-- name: GetImpact :one
SELECT record FROM impacts WHERE project = @project AND id = @id;

-- name: ListImpacts :many
SELECT entry, record FROM impacts
WHERE project = @project AND (@revision::text = '' OR revision = @revision) AND entry < @before ORDER BY entry DESC LIMIT @most;

-- name: ListBacklog :many
-- The impacts that may be waiting; the rules say which are, since any assessment can stop counting. The
-- current ones are those whose revision is held or live, or which no release has passed by.
WITH underway AS (
    SELECT r.project, r.revision FROM transition_status s JOIN release_subjects r ON r.transition = s.transition
    WHERE s.project = ANY(@projects::text[]) AND s.status = 'held'
    UNION SELECT r.project, r.revision FROM release_status s JOIN releases r ON r.id = s.release
    WHERE s.project = ANY(@projects::text[]) AND s.status = 'active'
)
SELECT i.record FROM impacts i LEFT JOIN underway u ON u.project = i.project AND u.revision = i.revision
WHERE i.project = ANY(@projects::text[]) AND (@revision::text = '' OR i.revision = @revision) AND (
    u.revision IS NOT NULL
    OR NOT EXISTS (SELECT FROM releases r WHERE r.project = i.project AND r.entry > i.entry)
    OR NOT @only_current::boolean)
ORDER BY (SELECT a.record ? 'question' FROM assessments a WHERE a.impact = i.id ORDER BY a.entry DESC LIMIT 1) DESC NULLS FIRST,
    u.revision IS NULL, (SELECT max(a.entry) FROM assessments a WHERE a.impact = i.id) DESC, i.entry LIMIT 1000;
