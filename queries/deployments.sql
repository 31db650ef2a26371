-- name: ListDeployed :many
-- For each pair of a project and an environment: its active release, its last deployment, the last that succeeded, and
-- the rollback that withdrew that one's release.
SELECT e.project::text AS project, e.environment::text AS environment, a.record AS active, l.record AS latest, s.record AS succeeded, b.record AS rollback
FROM (SELECT unnest(@projects::text[]) AS project, unnest(@environments::text[]) AS environment) e
LEFT JOIN releases a ON a.id = (SELECT x.release FROM release_status x WHERE x.project = e.project AND x.environment = e.environment AND x.status = 'active')
LEFT JOIN deployments l ON l.entry = (
    SELECT t.entry FROM deployment_attempts t WHERE t.project = e.project AND t.environment BETWEEN e.environment AND e.environment
    ORDER BY t.environment DESC, t.entry DESC LIMIT 1)
LEFT JOIN deployments s ON s.entry = (
    SELECT u.entry FROM deployment_attempts u WHERE u.project = e.project AND u.environment BETWEEN e.environment AND e.environment AND u.succeeded
    ORDER BY u.environment DESC, u.entry DESC LIMIT 1)
LEFT JOIN releases b ON b.id = (SELECT w.record ->> 'rollback' FROM withdrawals w WHERE w.release = s.release ORDER BY w.entry DESC LIMIT 1);

-- name: ListLiveSince :many
-- The deployment since which an environment has run, without a break, releases from a given one on. A break is a
-- deployment of an earlier release, of none, of one that was then withdrawn, or of one that lacks a contract's file.
WITH since AS (
    SELECT t.entry, t.origin < r.entry
        OR EXISTS (SELECT FROM withdrawals w WHERE w.release = d.release AND w.entry > t.entry AND NOT w.record ? 'rollback')
        OR EXISTS (SELECT FROM submissions s WHERE s.project = d.project AND s.revision = d.revision AND s.record -> 'deleted' ? @contract::text) AS broken
    FROM releases r
    JOIN deployment_attempts t ON t.project = r.project AND t.environment = r.environment AND t.entry > r.entry AND t.succeeded
    JOIN deployments d ON d.entry = t.entry
    WHERE r.project = @project AND r.id = @release
)
SELECT f.record FROM deployments f
WHERE f.entry = (SELECT min(n.entry) FROM since n WHERE n.entry > (SELECT coalesce(max(b.entry), 0) FROM since b WHERE b.broken));

-- name: ListFirstDeployments :many
-- For each release: the first deployment that succeeded of it or of a later one, leaving out those that were then withdrawn.
SELECT r.id AS release, f.record FROM releases r
JOIN deployments f ON f.entry = (
    SELECT t.entry FROM deployment_attempts t
    WHERE t.project = r.project AND t.environment = r.environment AND t.entry > r.entry AND t.succeeded AND t.origin >= r.entry
        AND NOT EXISTS (
            SELECT FROM withdrawals w WHERE w.release = (SELECT d.release FROM deployments d WHERE d.entry = t.entry)
                AND w.entry > t.entry AND NOT w.record ? 'rollback' OFFSET 0)
    ORDER BY t.entry LIMIT 1)
WHERE r.id = ANY(@releases::text[]);
