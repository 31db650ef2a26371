-- name: LocateRun :one
SELECT r.root, coalesce(l.revision, '')::text AS revision FROM runs r LEFT JOIN releases l ON l.id = r.release
WHERE r.project = @project AND r.id = @id;

-- name: ListSessionRuns :many
SELECT id FROM runs WHERE project = @project AND session = @session::text AND record -> 'by' ->> 'id' = @actor::text ORDER BY entry DESC LIMIT 100;

-- name: ListStandingContracts :many
SELECT o.key FROM open_records o WHERE o.project = @project AND o.kind = 'promised' AND EXISTS (
    SELECT FROM promises p WHERE p.project = o.project AND p.contract = o.key AND p.record ->> 'environment' = ANY(@environments::text[]) OFFSET 0);

-- name: LoadWork :many
-- Some effects and runs, with all the runs of their families. Of those families' other effects: the
-- last, the last dispatched of each run, and those that await a review or an observation.
-- Also the project's open dispatches, if doubts are. A record may come twice.
WITH roots AS (
    SELECT r.root FROM runs r WHERE r.project = @project AND r.id = ANY(@runs::text[])
    UNION SELECT e.root FROM effects e WHERE e.project = @project AND e.id = ANY(@effects::text[])
), family AS (
    SELECT r.entry, r.record, r.id, r.environment, r.release FROM runs r WHERE r.root = ANY(ARRAY(SELECT root FROM roots))
), wanted AS (
    SELECT unnest(@effects::text[]) AS id
    UNION SELECT (SELECT e.id FROM effects e WHERE e.root = roots.root ORDER BY e.entry DESC LIMIT 1) FROM roots
    UNION SELECT o.effect FROM open_dispatches o WHERE o.project = @project AND (@doubts::boolean OR o.root = ANY(ARRAY(SELECT root FROM roots)))
    UNION SELECT e.id FROM effects e WHERE e.root = ANY(ARRAY(SELECT root FROM roots)) AND e.transition IS NOT NULL
        AND NOT EXISTS (SELECT FROM dispatches d WHERE d.effect = e.id) AND NOT EXISTS (SELECT FROM lapses l WHERE l.effect = e.id)
), chosen AS (
    SELECT e.entry, e.record, e.id, e.transition FROM effects e WHERE e.project = @project AND e.id = ANY(ARRAY(SELECT id FROM wanted))
), moves AS (
    SELECT s.entry, s.record, s.residual FROM steps s WHERE s.root = ANY(ARRAY(SELECT root FROM roots))
)
SELECT f.entry, 'run'::text AS kind, f.record::jsonb AS body FROM family f
UNION ALL SELECT m.entry, 'step', m.record FROM moves m
UNION ALL SELECT c.entry, 'resolution', c.record FROM resolutions c WHERE c.residual = ANY(ARRAY(SELECT residual FROM moves))
UNION ALL SELECT c.entry, 'confirmation', c.record FROM confirmations c WHERE c.root = ANY(ARRAY(SELECT root FROM roots))
UNION ALL SELECT e.entry, 'effect', e.record FROM chosen e
UNION ALL SELECT l.entry, 'lapse', l.record FROM lapses l WHERE l.effect = ANY(ARRAY(SELECT id FROM chosen))
UNION ALL SELECT d.entry, 'dispatch', d.record FROM dispatches d WHERE d.effect = ANY(ARRAY(SELECT id FROM chosen))
UNION ALL SELECT o.entry, 'observation', o.record FROM observations o WHERE o.effect = ANY(ARRAY(SELECT id FROM chosen))
UNION ALL SELECT d.entry, 'decision', d.head FROM transition_status s JOIN decisions d ON d.id = s.decision
    WHERE s.transition = ANY(ARRAY(SELECT transition FROM chosen))
UNION ALL SELECT n.entry, 'ending', n.record FROM endings n WHERE n.transition = ANY(ARRAY(SELECT transition FROM chosen))
UNION ALL SELECT l.entry, 'release', l.record FROM releases l WHERE l.entry = ANY(ARRAY(
    SELECT (SELECT max(n.entry) FROM releases n WHERE n.project = @project AND n.environment = f.environment) FROM family f WHERE f.release IS NOT NULL))
UNION ALL SELECT w.entry, 'withdrawal', w.record FROM withdrawals w WHERE w.release = ANY(ARRAY(SELECT release FROM family))
UNION ALL SELECT b.entry, 'restoration', b.record FROM restorations b WHERE b.release = ANY(ARRAY(SELECT release FROM family))
ORDER BY 1;

-- name: ListHistoryFrom :many
-- A family's effects that were not denied, from an entry on.
SELECT e.entry, e.id, (e.record ->> 'operation')::text AS operation, (e.record ->> 'resolved')::text AS resolved,
    coalesce((e.record ->> 'cost')::float8, 0)::float8 AS cost
FROM effects e WHERE e.root = @root AND e.entry >= @first AND e.verdict <> 'denied' ORDER BY e.entry;

-- name: ListAllowedParts :many
-- The allowed parts of a tool call, among a run's newest effects.
SELECT f.record FROM effects f WHERE f.entry = ANY(ARRAY(SELECT e.entry FROM effects e WHERE e.run = @run ORDER BY e.entry DESC LIMIT @most))
    AND f.verdict = 'allowed' AND f.record ->> 'call' = @call::text;

-- name: ListShownEffects :many
-- A run's newest effects, and the last that each run of its family dispatched.
(SELECT e.id FROM effects e WHERE e.project = @project AND e.run = @run ORDER BY e.entry DESC LIMIT 100)
UNION (SELECT DISTINCT ON (e.run) e.id FROM dispatches d JOIN effects e ON e.id = d.effect
    WHERE d.root = (SELECT r.root FROM runs r WHERE r.id = @run) ORDER BY e.run, d.entry DESC);

-- name: CountEffects :one
SELECT count(*) FROM effects WHERE run = @run;

-- name: ListRuns :many
-- The status is worked out as facts.Project.RunStatus does it.
SELECT r.entry, r.id FROM runs r
WHERE r.project = @project AND r.entry < @before AND r.entry > @after AND (@environment::text = '' OR r.environment = @environment)
    AND (@release::text = '' OR r.release = @release)
    AND (@contract::text = '' OR r.record -> 'claims' @> jsonb_build_array(jsonb_build_object('contract', @contract::text)))
    AND (@search::text = '' OR has_words(concat_ws(' ', r.id, r.environment, r.record ->> 'purpose', r.record -> 'by' ->> 'name',
        jsonb_path_query_array(r.record, '$.claims[*].contract')::text), @search))
    AND (@status::text = '' OR @status = coalesce(
        (SELECT s.status FROM steps s WHERE s.run = r.id AND s.status IN ('complete', 'partial', 'failed', 'cancelled') LIMIT 1),
        (SELECT 'quarantined' FROM steps s WHERE s.root = r.root AND (s.run = r.id OR r.record -> 'ancestors' ? s.run)
            AND s.residual IS NOT NULL AND NOT EXISTS (SELECT FROM resolutions c WHERE c.residual = s.residual) LIMIT 1),
        nullif((SELECT s.status FROM steps s WHERE s.run = r.id AND s.residual IS NULL ORDER BY s.entry DESC LIMIT 1), 'executing'),
        (SELECT 'reconciling' FROM open_dispatches o WHERE o.project = r.project AND o.run = r.id AND o.due <= @now::timestamptz LIMIT 1),
        'executing'))
ORDER BY r.entry DESC LIMIT @most;

-- name: ListEffects :many
-- The status is worked out as facts.Project.EffectStatus does it.
SELECT e.entry, e.id FROM effects e
WHERE e.project = @project AND e.entry < @before AND e.entry > @after AND (@run::text = '' OR e.run = @run)
    AND (@environment::text = '' OR e.record ->> 'environment' = @environment)
    AND (@search::text = '' OR has_words(concat_ws(' ', e.record ->> 'operation', e.record ->> 'target', e.record -> 'by' ->> 'name'), @search))
    AND (@status::text = '' OR @status = coalesce(
        (SELECT CASE WHEN p.due <= @now::timestamptz THEN 'in_doubt' ELSE 'dispatched' END FROM open_dispatches p WHERE p.effect = e.id),
        (SELECT o.outcome FROM observations o WHERE o.effect = e.id ORDER BY o.entry DESC LIMIT 1),
        (SELECT 'ended' FROM lapses l WHERE l.effect = e.id),
        (SELECT CASE WHEN s.status = 'held' THEN 'held' WHEN s.status = 'rejected' THEN 'denied'
            WHEN s.status = 'admitted' AND (d.record ->> 'at')::timestamptz + make_interval(secs => (e.record ->> 'nonce_seconds')::float8) > @now::timestamptz
                AND NOT EXISTS (SELECT FROM policies n WHERE n.project = e.project AND n.entry > d.entry) THEN 'allowed'
            ELSE 'ended' END
            FROM transition_status s LEFT JOIN decisions d ON d.id = s.decision WHERE s.transition = e.transition),
        e.verdict))
ORDER BY e.entry DESC LIMIT @most;

-- name: ListOutstandingEffects :many
-- Those that are held, approved or allowed, and were neither dispatched nor ended. An allowed one whose nonce has run out is left out.
SELECT e.id FROM effects e LEFT JOIN transition_status s ON s.transition = e.transition
WHERE e.project = @project AND (s.status IN ('held', 'admitted') OR e.verdict = 'allowed'
        AND (e.record ->> 'at')::timestamptz + make_interval(secs => (e.record ->> 'nonce_seconds')::float8) > @now::timestamptz)
    AND NOT EXISTS (SELECT FROM dispatches d WHERE d.effect = e.id) AND NOT EXISTS (SELECT FROM lapses l WHERE l.effect = e.id)
ORDER BY e.entry;
