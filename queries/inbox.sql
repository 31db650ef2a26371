-- name: ListOpenContracts :many
-- The contracts that are not retired, and whether a revision claims their latest version.
SELECT v.project, v.contract,
    (max(v.number) > (SELECT coalesce(max(c.version), 0) FROM claims c WHERE c.project = v.project AND c.contract = v.contract))::boolean AS unclaimed
FROM versions v
WHERE v.project = ANY(@projects::text[])
    AND NOT EXISTS (SELECT FROM retirements r WHERE r.project = v.project AND r.contract = v.contract)
GROUP BY v.project, v.contract ORDER BY v.contract;

-- name: ListHeldIn :many
SELECT t.entry, t.record AS transition, d.head AS decision
FROM transition_status s
JOIN transitions t ON t.id = s.transition
JOIN decisions d ON d.id = s.decision
WHERE s.project = ANY(@projects::text[]) AND s.status = 'held' AND t.type = 'release' ORDER BY t.entry;

-- name: ListOpenResidualsIn :many
SELECT r.record FROM residuals r
WHERE r.project = ANY(@projects::text[]) AND NOT EXISTS (SELECT FROM resolutions c WHERE c.residual = r.id) ORDER BY r.entry;

-- name: ListLastWordsIn :many
-- For each open question that someone was unsure of: that, or its asker's comment, whichever is later.
-- A machine's owner speaks for it, and anyone for a model, unless they are the one who was unsure.
SELECT DISTINCT ON (c.subject) c.record FROM comments c
WHERE c.project = ANY(@projects::text[])
    AND EXISTS (SELECT FROM comments u WHERE u.project = c.project AND u.subject = c.subject AND u.record ? 'unsure')
    AND NOT EXISTS (SELECT FROM answers a WHERE a.project = c.project AND a.question = c.subject)
    AND NOT EXISTS (SELECT FROM closures x WHERE x.question = c.subject)
    AND (c.record ? 'unsure' OR EXISTS (
        SELECT FROM questions q WHERE q.id = c.subject AND (
            c.record -> 'by' ->> 'id' = q.record -> 'by' ->> 'id'
            OR (c.record -> 'by' ->> 'email' = q.record -> 'by' ->> 'owner' OR q.record -> 'by' ->> 'id' LIKE 'model:%') AND NOT EXISTS (
                SELECT FROM comments u WHERE u.project = c.project AND u.subject = c.subject AND u.record ? 'unsure'
                    AND u.record -> 'by' ->> 'id' = c.record -> 'by' ->> 'id'))))
ORDER BY c.subject, c.entry DESC;
