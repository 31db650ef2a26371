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
