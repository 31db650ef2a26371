-- name: GetProjectHeads :many
-- The time, and the last entry of each project's terms and its stir. The subquery keeps the list's length from the
-- planner, which would otherwise plan afresh each time. BETWEEN keeps it from walking the ledger by id.
SELECT clock_timestamp()::timestamptz AS now, p.project::text AS project, l.id AS entry, l.record_id,
    coalesce((SELECT s.stir FROM stirs s WHERE s.project = p.project), '')::text AS stir
FROM unnest((SELECT @projects::text[])) p (project) CROSS JOIN LATERAL (
    SELECT n.id, n.record_id FROM ledger n WHERE n.topic BETWEEN p.project || ' terms' AND p.project || ' terms' ORDER BY n.topic DESC, n.id DESC LIMIT 1) l;

-- name: LoadProjects :many
-- What every operation needs, as of an entry of each project: the policy, and who may do what.
WITH w AS (SELECT unnest(@projects::text[]) AS project, unnest(@lasts::bigint[]) AS last)
SELECT p.entry, 'policy'::text AS kind, p.head::jsonb AS body FROM w CROSS JOIN LATERAL (
    SELECT n.entry, n.head FROM policies n WHERE n.project = w.project AND n.entry <= w.last ORDER BY n.version DESC LIMIT 1) p
UNION ALL SELECT g.entry, 'grant', g.record FROM w JOIN grants g ON g.project = w.project AND g.entry <= w.last
UNION ALL SELECT r.entry, 'revocation', r.record FROM w JOIN revocations r ON r.project = w.project AND r.entry <= w.last
ORDER BY 1;

-- name: ListPromised :many
SELECT project, key AS contract FROM open_records WHERE project = ANY(@projects::text[]) AND kind = 'promised';

-- name: LoadContracts :many
SELECT c.entry, c.project, c.contract, c.kind, c.record::jsonb AS body FROM contract_records c
WHERE c.project = ANY(@projects::text[]) AND c.contract = ANY(@contracts::text[]) ORDER BY 1;

-- name: LoadRevisions :many
-- For each revision that is wanted, by its place in the lists: its entries from one on, that one without its
-- body. Before them, as entry 0, come the contracts that have a question about it.
SELECT w.place::integer AS place, r.entry::bigint AS entry, r.kind::text AS kind, r.name::text AS name, r.body::bytea AS body
FROM (
    SELECT unnest(a.projects) AS project, unnest(a.revisions) AS revision, unnest(a.known) AS known, generate_subscripts(a.known, 1) AS place
    FROM (SELECT @projects::text[] AS projects, @revisions::text[] AS revisions, @known::bigint[] AS known OFFSET 0) a
) w CROSS JOIN LATERAL (
    SELECT l.id AS entry, l.kind, l.record_id AS name, CASE WHEN l.id > w.known THEN l.body END AS body
    FROM ledger l WHERE l.topic = w.project || ' revision ' || w.revision AND l.id >= w.known
    UNION ALL SELECT 0, 'question', q.contract, NULL FROM questions q WHERE q.project = w.project AND q.revision = w.revision
    ORDER BY 1
) r;

-- name: LoadOutlines :many
-- What a list shows of some revisions.
SELECT l.id AS entry, l.kind, l.body FROM ledger l
WHERE l.topic = ANY(@topics::text[])
    AND l.kind IN ('submission', 'strike', 'impact', 'assessment', 'deployment', 'withdrawal', 'restoration')
ORDER BY 1;

-- name: InsertLeads :exec
-- In one order, so that two uploads cannot each wait for the other.
INSERT INTO leads (project, key, place, revision)
SELECT @project::text, l.key, l.place, l.revision
FROM (SELECT unnest(@keys::text[]) AS key, unnest(@places::bigint[]) AS place, unnest(@revisions::text[]) AS revision) l
ORDER BY l.key, l.place ON CONFLICT DO NOTHING;

-- name: LoadOthers :many
-- What the rules read about other revisions than those that are loaded whole: of the ones to which
-- some leads point, and of some environments' last releases with what those reused. A record may come twice.
-- The subqueries keep the lists from the planner, which would otherwise plan each call afresh.
WITH wanted AS (
    SELECT unnest((SELECT @lead_projects::text[])) AS project, unnest((SELECT @keys::text[])) AS key, unnest((SELECT @befores::bigint[])) AS before,
        unnest((SELECT @mosts::bigint[])) AS most, unnest((SELECT @wholes::boolean[])) AS whole
), compared AS (
    SELECT unnest((SELECT @compared_projects::text[])) AS project, unnest((SELECT @environments::text[])) AS environment,
        unnest((SELECT @compared::text[])) AS revision
), released AS (
    SELECT r.revision, r.reused FROM compared c CROSS JOIN LATERAL (
        SELECT n.revision, n.record -> 'reused' AS reused FROM releases n
        WHERE n.project = c.project AND n.environment = c.environment AND n.revision <> c.revision
            AND NOT EXISTS (SELECT FROM release_status w WHERE w.release = n.id AND w.status = 'withdrawn')
        ORDER BY n.entry DESC LIMIT 1) r
), found AS (
    SELECT l.revision, w.whole FROM wanted w CROSS JOIN LATERAL (
        SELECT n.revision FROM leads n WHERE n.project = w.project AND n.key = w.key AND n.place < w.before ORDER BY n.place DESC LIMIT w.most) l
    UNION SELECT r.revision, true FROM released r
    UNION SELECT jsonb_array_elements(r.reused) ->> 'revision', true FROM released r
), others AS (
    SELECT f.revision, f.whole FROM found f WHERE f.revision <> ALL(ARRAY(SELECT unnest((SELECT @loaded::text[]))))
)
SELECT o.entry, o.kind, o.record::jsonb AS body FROM revision_records o
WHERE o.project = ANY(ARRAY(SELECT unnest((SELECT @projects::text[])))) AND o.travels AND o.kind <> 'reading' AND o.revision = ANY(ARRAY(SELECT revision FROM others))
UNION ALL SELECT a.entry, 'reading', a.record FROM whole_readings a
WHERE a.project = ANY(ARRAY(SELECT unnest((SELECT @projects::text[])))) AND a.revision = ANY(ARRAY(SELECT revision FROM others))
    AND (a.attests OR a.control OR a.revision = ANY(ARRAY(SELECT revision FROM others WHERE whole)))
ORDER BY 1;

-- name: LoadVersions :many
SELECT record FROM versions WHERE id = ANY(@ids::text[]);
