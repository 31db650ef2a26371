-- name: ListTakenBackIn :many
-- The last retraction on each rejected release that nobody has asked for again, and that no release has followed.
SELECT DISTINCT ON (x.project, x.revision, t.environment) t.record AS transition, x.record AS retraction
FROM retractions x
JOIN transitions t ON t.id = x.transition
JOIN transition_status s ON s.transition = t.id
WHERE x.project = ANY(@projects::text[]) AND t.type = 'release' AND s.status = 'rejected'
    AND NOT EXISTS (SELECT FROM releases r WHERE r.project = t.project AND r.environment = t.environment AND r.entry > t.entry)
    AND NOT EXISTS (
        SELECT FROM transitions later
        WHERE later.project = x.project AND later.entry > x.entry AND later.environment = t.environment
            AND later.record -> 'release' ->> 'revision' = x.revision
    )
ORDER BY x.project, x.revision, t.environment, x.entry DESC;
