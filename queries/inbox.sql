-- name: ListOpenContracts :many
-- The contracts that are not retired, and whether a revision claims their latest version, renames aside.
SELECT o.project, o.key AS contract, ((SELECT max(v.number) FROM versions v WHERE v.project = o.project AND v.contract = o.key AND NOT v.head ? 'renames') >
    (SELECT coalesce(max(c.version), 0) FROM claims c WHERE c.project = o.project AND c.contract = o.key AND c.revision NOT LIKE '%+snapshot.%'))::boolean AS unclaimed
FROM open_records o WHERE o.project = ANY(@projects::text[]) AND o.kind = 'contract' ORDER BY o.key;

-- name: ListHeldIn :many
SELECT t.entry, t.record AS transition, d.head AS decision
FROM transition_status s
JOIN transitions t ON t.id = s.transition
JOIN decisions d ON d.id = s.decision
WHERE s.project = ANY(@projects::text[]) AND s.status = 'held' AND t.type = 'release' ORDER BY t.entry;

-- name: ListOpenResidualsIn :many
SELECT r.record FROM residuals r
WHERE r.entry = ANY(ARRAY(SELECT o.entry FROM open_records o WHERE o.project = ANY(@projects::text[]) AND o.kind = 'residual')) ORDER BY r.entry;

-- name: ListLastWordsIn :many
-- For each open question that someone was unsure of: that, or its asker's comment, whichever is later.
-- A machine's owner speaks for it, and anyone for a model, unless they are the one who was unsure.
SELECT DISTINCT ON (c.subject) c.record FROM comments c
WHERE c.project = ANY(@projects::text[])
    AND c.subject = ANY(ARRAY(
        SELECT o.key FROM open_records o JOIN questions n ON n.id = o.key WHERE o.project = ANY(@projects::text[]) AND o.kind = 'unsure'
            AND NOT EXISTS (SELECT FROM answers a WHERE a.project = n.project AND a.contract = n.contract AND a.question = n.id OFFSET 0)))
    AND (c.record ? 'unsure' OR EXISTS (
        SELECT FROM questions q WHERE q.id = c.subject AND (
            c.record -> 'by' ->> 'id' = q.record -> 'by' ->> 'id'
            OR (c.record -> 'by' ->> 'email' = q.record -> 'by' ->> 'owner' OR q.record -> 'by' ->> 'id' LIKE 'model:%') AND NOT EXISTS (
                SELECT FROM comments u WHERE u.project = c.project AND u.subject = c.subject AND u.record ? 'unsure'
                    AND u.record -> 'by' ->> 'id' = c.record -> 'by' ->> 'id'))))
ORDER BY c.subject, c.entry DESC;

-- name: ListNamesIn :many
SELECT project, email, name FROM acting_names WHERE project = ANY(@projects::text[]);

-- name: ListRecentDeployments :many
-- The last 50 that succeeded in each pair of a project and an environment, newest first. Each comes with the release that
-- first brought its build, and with the other things that ListLiveSince takes for a break.
SELECT e.project::text AS project, e.environment::text AS environment, d.record AS deployment, o.record AS origin,
    EXISTS (SELECT FROM withdrawals w WHERE w.release = d.release AND w.entry > d.entry AND NOT w.record ? 'rollback' OFFSET 0) AS withdrawn,
    ARRAY(SELECT jsonb_array_elements_text(s.record -> 'deleted') FROM submissions s WHERE s.project = d.project AND s.revision = d.revision)::text[] AS deleted
FROM (SELECT unnest(@projects::text[]) AS project, unnest(@environments::text[]) AS environment) e
JOIN deployments d ON d.entry = ANY(ARRAY(
    SELECT u.entry FROM deployment_attempts u WHERE u.project = e.project AND u.environment BETWEEN e.environment AND e.environment AND u.succeeded
    ORDER BY u.environment DESC, u.entry DESC LIMIT 50))
LEFT JOIN releases o ON o.entry = (SELECT t.origin FROM deployment_attempts t WHERE t.entry = d.entry)
ORDER BY d.entry DESC;
