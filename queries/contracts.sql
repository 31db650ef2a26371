-- name: InsertVersion :exec
INSERT INTO versions (entry, record) VALUES (@entry, @record);

-- name: InsertCommitment :exec
INSERT INTO commitments (entry, record) VALUES (@entry, @record);

-- name: InsertDecline :exec
INSERT INTO declines (entry, record) VALUES (@entry, @record);

-- name: InsertAgreement :exec
INSERT INTO agreements (entry, record) VALUES (@entry, @record);

-- name: InsertRetirement :exec
INSERT INTO retirements (entry, record) VALUES (@entry, @record);

-- name: InsertPromise :exec
INSERT INTO promises (entry, record) VALUES (@entry, @record);


-- name: ListContracts :many
SELECT entry, contract FROM versions WHERE project = @project AND number = 1 AND entry < @before ORDER BY entry DESC LIMIT @most;

-- name: ListUnretiredContracts :many
SELECT v.contract FROM versions v
WHERE v.project = @project AND v.number = 1
    AND NOT EXISTS (SELECT FROM retirements r WHERE r.project = v.project AND r.contract = v.contract);

-- name: ListUnclaimedVersions :many
-- The latest version of each contract, if no revision claims it.
SELECT v.contract FROM versions v WHERE v.project = @project GROUP BY v.project, v.contract
HAVING max(v.number) > (SELECT coalesce(max(c.version), 0) FROM claims c WHERE c.project = v.project AND c.contract = v.contract);

-- name: GetNewestClaimant :one
SELECT revision FROM claims WHERE project = @project AND contract = @contract AND version = @version
ORDER BY submission DESC LIMIT 1;

-- name: HasWrittenFor :one
-- Whether one of the names is an author of a revision that claims the contract.
SELECT EXISTS (
    SELECT FROM claims c
    JOIN submissions s ON s.project = c.project AND s.revision = c.revision
    CROSS JOIN jsonb_array_elements_text(s.record -> 'authors') author
    WHERE c.project = @project AND c.contract = @contract AND author = ANY(@names::text[])
        AND NOT EXISTS (SELECT FROM strikes k WHERE k.project = c.project AND k.revision = c.revision AND k.record ->> 'author' = author)
)::boolean;
