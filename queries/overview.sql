-- name: ListLiveReleases :many
-- Each environment's active release, and the last there whose latest report is of a success.
WITH reports AS (
    SELECT DISTINCT ON (d.release) d.release, d.entry, d.record FROM deployments d WHERE d.project = @project ORDER BY d.release, d.entry DESC
), deployed AS (
    SELECT DISTINCT ON (r.environment) r.id FROM reports p JOIN releases r ON r.id = p.release
    WHERE (p.record ->> 'succeeded')::boolean ORDER BY r.environment, p.entry DESC
)
SELECT r.record, s.status,
    (NOT EXISTS (SELECT FROM releases n WHERE n.project = r.project AND n.environment = r.environment AND n.entry > r.entry))::boolean AS last
FROM release_status s JOIN releases r ON r.id = s.release
WHERE s.project = @project AND (s.status = 'active' OR r.id IN (SELECT id FROM deployed));
