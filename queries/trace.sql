-- name: ListEntriesRead :many
-- The records that a decision was made on, in the ledger's order.
SELECT l.id, l.kind, l.body FROM ledger l
WHERE l.project = @project AND l.id = ANY(ARRAY(
    SELECT jsonb_array_elements_text(d.record -> 'read')::bigint FROM decisions d WHERE d.id = @decision
))
ORDER BY l.id;
