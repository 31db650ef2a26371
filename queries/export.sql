-- name: ListLeaves :many
-- The entries at some positions of the tree, as far as most_bytes reaches, but at least one.
SELECT found.id, found.kind, found.body FROM (
    SELECT f.position, l.id, l.kind, l.body, sum(octet_length(l.body)) OVER (ORDER BY f.position) AS so_far
    FROM leaves f JOIN LATERAL (SELECT e.id, e.kind, e.body FROM ledger e WHERE e.id = f.entry LIMIT 1) l ON true
    WHERE f.project = @project AND f.position >= @first::bigint AND f.position < @past::bigint
) found
WHERE found.position = @first::bigint OR found.so_far <= @most_bytes::bigint ORDER BY found.position;
