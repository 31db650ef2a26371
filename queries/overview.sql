-- name: ListReleasesByID :many
-- An id is a release's own, or its transition's.
SELECT r.record, s.status,
    (NOT EXISTS (SELECT FROM releases n WHERE n.project = r.project AND n.environment = r.environment AND n.entry > r.entry))::boolean AS last
FROM releases r JOIN release_status s ON s.release = r.id
WHERE r.id = ANY(@ids::text[]) OR r.transition = ANY(@ids::text[]);
