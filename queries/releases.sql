-- name: InsertRelease :exec
INSERT INTO releases (entry, record) VALUES (@entry, @record);

-- name: InsertDeployment :exec
INSERT INTO deployments (entry, record) VALUES (@entry, @record);

-- name: InsertWithdrawal :exec
INSERT INTO withdrawals (entry, record) VALUES (@entry, @record);


-- name: InsertReleaseStatus :exec
INSERT INTO release_status (release, project, environment, status) VALUES (@release, @project, @environment, 'active');

-- name: SupersedeRelease :exec
UPDATE release_status SET status = 'superseded' WHERE project = @project AND environment = @environment AND status = 'active';

-- name: WithdrawRelease :exec
UPDATE release_status SET status = 'withdrawn' WHERE release = @release;

-- name: ListActiveReleases :many
SELECT r.record FROM release_status s JOIN releases r ON r.id = s.release WHERE s.project = @project AND s.status = 'active';

-- name: GetRelease :one
SELECT r.entry, r.record, s.status FROM releases r JOIN release_status s ON s.release = r.id
WHERE r.project = @project AND r.id = @id;

-- name: ListReleases :many
SELECT r.entry, r.record, s.status FROM releases r JOIN release_status s ON s.release = r.id
WHERE r.project = @project AND (@environment::text = '' OR r.environment = @environment) AND r.entry < @before
ORDER BY r.entry DESC LIMIT @most;
