-- name: LoadProjects :many
-- What every operation needs: the policy, and who may do what.
SELECT p.entry, 'policy'::text AS kind, p.head::jsonb AS body FROM policies p
WHERE p.project = ANY(@projects::text[]) AND p.version = (SELECT max(n.version) FROM policies n WHERE n.project = p.project)
UNION ALL SELECT g.entry, 'grant', g.record FROM grants g WHERE g.project = ANY(@projects::text[])
UNION ALL SELECT r.entry, 'revocation', r.record FROM revocations r WHERE r.project = ANY(@projects::text[])
ORDER BY 1;

-- name: LoadRecords :many
-- The records of some contracts and revisions, and all else that the gate reads about those revisions.
-- Of the outlines, only what a list shows. A record may come twice. With several projects,
-- each gets whatever it has under the names asked for.
WITH keys AS (
    SELECT unnest(@contracts::text[]) AS contract
    UNION SELECT c.contract FROM claims c WHERE c.project = ANY(@projects::text[]) AND c.revision = ANY(@revisions::text[] || @outlines::text[])
    UNION SELECT q.contract FROM questions q WHERE q.project = ANY(@projects::text[]) AND q.revision = ANY(@revisions::text[])
    UNION SELECT p.contract FROM promises p WHERE p.project = ANY(@projects::text[]) AND cardinality(@revisions::text[]) > 0
), attested AS (
    SELECT DISTINCT a.revision FROM readings a
    WHERE a.project = ANY(@projects::text[]) AND a.attests AND a.revision <> ALL(@revisions::text[]) AND cardinality(@revisions::text[]) > 0
)
SELECT c.entry, c.kind, c.record::jsonb AS body FROM contract_records c
WHERE c.project = ANY(@projects::text[]) AND c.contract = ANY(ARRAY(SELECT contract FROM keys))
UNION ALL SELECT r.entry, r.kind, r.record FROM revision_records r
WHERE r.project = ANY(@projects::text[]) AND r.revision = ANY(@revisions::text[])
UNION ALL SELECT o.entry, o.kind, o.record FROM revision_records o
WHERE o.project = ANY(@projects::text[]) AND o.travels AND o.revision = ANY(ARRAY(SELECT revision FROM attested))
UNION ALL SELECT l.entry, l.kind, l.record FROM revision_records l
WHERE l.project = ANY(@projects::text[]) AND l.kind IN ('submission', 'strike', 'deployment', 'withdrawal') AND l.revision = ANY(@outlines::text[])
ORDER BY 1;

-- name: LoadVersions :many
SELECT record FROM versions WHERE id = ANY(@ids::text[]);
