-- name: ListAwaitingIn :many
-- The steps by which runs still wait for a person.
SELECT s.record AS step, r.record AS run FROM steps s JOIN runs r ON r.id = s.run
WHERE s.entry = ANY(ARRAY(SELECT o.entry FROM open_records o WHERE o.project = ANY(@projects::text[]) AND o.kind = 'awaiting'))
ORDER BY s.entry;

-- name: ListOpenDispatchesIn :many
SELECT e.record AS effect, o.due FROM open_dispatches o JOIN effects e ON e.id = o.effect
WHERE o.project = ANY(@projects::text[]) ORDER BY e.entry;

-- name: ListTraced :many
-- A few runs of some releases, with a few effects of each. Those whose outcome is not known come
-- first, then the effects that were held, then the newest.
SELECT few.id, few.runs, (SELECT count(*) FROM effects e WHERE e.run = few.id) AS effect_count, ARRAY(
    SELECT e.id FROM effects e WHERE e.run = few.id
    ORDER BY EXISTS (SELECT FROM open_dispatches o WHERE o.effect = e.id) DESC, e.transition IS NOT NULL DESC, e.entry DESC LIMIT @most
)::text[] AS effects
FROM (
    SELECT r.id, count(*) OVER () AS runs FROM runs r WHERE r.project = @project AND r.release = ANY(@releases::text[])
    ORDER BY EXISTS (SELECT FROM open_dispatches o WHERE o.project = r.project AND o.run = r.id) DESC, r.entry DESC LIMIT @most
) few;

-- name: ListUnsweptDoubts :many
SELECT d.project, array_agg(d.effect)::text[] AS effects
FROM (SELECT project, effect FROM open_dispatches WHERE due <= now() AND NOT swept ORDER BY due LIMIT 1000) d GROUP BY d.project;

-- name: MarkSwept :exec
UPDATE open_dispatches SET swept = true WHERE effect = ANY(@effects::text[]);

-- name: ListFirstEffects :many
SELECT f.record FROM effects f WHERE f.entry = ANY(ARRAY(
    SELECT (SELECT e.entry FROM effects e WHERE e.run = r.id ORDER BY e.entry LIMIT 1) FROM (SELECT unnest(@runs::text[]) AS id) r));
