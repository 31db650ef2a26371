-- name: SetForgeConnection :exec
-- It keeps the lease, which another server may hold.
INSERT INTO forge_connections (project, forge, repository, credential, worked_at) VALUES (@project, @forge, @repository, @credential, now())
ON CONFLICT (project) DO UPDATE SET forge = excluded.forge, repository = excluded.repository, credential = excluded.credential,
    worked_at = now(), failure = '', failed_at = NULL, retry_at = DEFAULT, stale = true;

-- name: GetForgeConnection :one
SELECT f.record, c.repository, c.credential, c.worked_at, c.failure, c.failed_at, c.retry_at, clock_timestamp()::timestamptz AS now
FROM forge_connections c JOIN forges f ON f.id = c.forge WHERE c.project = @project;

-- name: SetForgeRecord :exec
-- For a change of settings, which says nothing of how the connection works.
UPDATE forge_connections SET forge = @forge WHERE project = @project;

-- name: SetForgeTest :exec
UPDATE forge_connections SET tested_at = now(), default_branch = @default_branch,
    lacks = coalesce(@lacks::text[], '{}'), members = coalesce(@members::text[], '{}')
WHERE project = @project AND forge = @forge;

-- name: GetForgeState :one
SELECT worked_at, failure, failed_at, tested_at, default_branch, lacks, members, (credential #>> '{app,slug}' IS NOT NULL)::boolean AS as_app
FROM forge_connections WHERE project = @project;

-- name: GetConnectedProject :one
SELECT project FROM forge_connections WHERE repository = @repository;

-- name: ListConnectedProjects :many
SELECT project FROM forge_connections ORDER BY project;

-- name: DeleteForgeConnection :exec
DELETE FROM forge_connections WHERE project = @project;

-- name: NoteForgeWorked :exec
UPDATE forge_connections SET worked_at = now(), failure = '', failed_at = NULL WHERE project = @project AND forge = @forge;

-- name: NoteForgeFailed :exec
UPDATE forge_connections SET failure = @failure, failed_at = coalesce(failed_at, now()), retry_at = greatest(retry_at, @retry_at)
WHERE project = @project AND forge = @forge;

-- name: MarkVerdictsStale :exec
UPDATE forge_connections SET stale = true WHERE project = @project AND NOT stale;

-- name: LeaseForge :one
-- It takes the mark of staleness along, and says what that was. Until the lease is returned nothing counts as judged.
UPDATE forge_connections c SET leased_until = clock_timestamp() + make_interval(secs => sqlc.arg(seconds)::integer), stale = false, judged = ''
FROM (SELECT o.project, o.stale, o.judged FROM forge_connections o WHERE o.project = @project FOR UPDATE) old
WHERE c.project = old.project AND c.leased_until < clock_timestamp() AND c.retry_at <= clock_timestamp()
RETURNING old.stale, old.judged, c.judged_at, c.leased_until;

-- name: ReturnForgeLease :exec
UPDATE forge_connections SET leased_until = DEFAULT, judged = @judged, judged_at = @judged_at WHERE project = @project AND leased_until = @leased_until;

-- name: SetForgeApp :exec
INSERT INTO forge_apps (project, state, setup) VALUES (@project, @state, @setup)
ON CONFLICT (project) DO UPDATE SET state = excluded.state, setup = excluded.setup, at = now();

-- name: GetForgeApp :one
SELECT state, setup, at FROM forge_apps WHERE project = @project;

-- name: DeleteForgeApp :exec
DELETE FROM forge_apps WHERE project = @project;

-- name: ListPullNotes :many
SELECT number, notes FROM pull_notes WHERE project = @project AND repository = @repository AND number = ANY(@numbers::integer[]);

-- name: ListQuotingPulls :many
SELECT number FROM pull_notes WHERE project = @project AND repository = @repository AND notes->>'quotes' = 'true' ORDER BY number DESC LIMIT @most::integer;

-- name: SetPullNotes :exec
INSERT INTO pull_notes (project, repository, number, notes) VALUES (@project, @repository, @number, @notes)
ON CONFLICT (project, repository, number) DO UPDATE SET notes = excluded.notes, at = now();

-- name: ListMergeAnswers :many
SELECT commit, answer, first_asked, asked, failed FROM merge_answers WHERE repository = @repository AND commit = ANY(@commits::text[]);

-- name: SetMergeAnswer :exec
-- Of two answers, the one that was asked for later is kept.
INSERT INTO merge_answers AS a (repository, commit, answer, first_asked, asked) VALUES (@repository, @commit, @answer, @asked, @asked)
ON CONFLICT (repository, commit) DO UPDATE SET answer = excluded.answer, asked = excluded.asked, failed = false WHERE a.asked <= excluded.asked;

-- name: FailMergeAnswers :exec
UPDATE merge_answers SET failed = true WHERE repository = @repository AND commit = ANY(@commits::text[]) AND asked < @asked;

-- name: WatchCommit :exec
INSERT INTO commit_statuses (project, repository, commit, watched_until) VALUES (@project, @repository, @commit, now() + interval '1 day')
ON CONFLICT (project, repository, commit) DO UPDATE SET watched_until = excluded.watched_until;

-- name: UnwatchCommits :exec
UPDATE commit_statuses SET watched_until = now()
WHERE project = @project AND repository = @repository AND commit = ANY(@commits::text[]) AND watched_until > now();

-- name: ListCommitStatuses :many
-- Those of some commits, of those that are watched, and of those that must be given once more.
SELECT commit, posted, repeat_at FROM commit_statuses
WHERE project = @project AND repository = @repository AND (commit = ANY(@commits::text[]) OR watched_until > now() OR repeat_at IS NOT NULL)
ORDER BY watched_until DESC;

-- name: SetCommitStatus :exec
INSERT INTO commit_statuses (project, repository, commit, posted, repeat_at, watched_until) VALUES (@project, @repository, @commit, @posted, @repeat_at, now())
ON CONFLICT (project, repository, commit) DO UPDATE SET posted = excluded.posted, repeat_at = excluded.repeat_at;

-- name: PruneForgeState :exec
-- All but a pull request's notes can be asked for again.
WITH apps AS (DELETE FROM forge_apps WHERE at < now() - interval '7 days'),
    answers AS (DELETE FROM merge_answers WHERE asked < now() - interval '90 days'),
    statuses AS (DELETE FROM commit_statuses WHERE watched_until < now() - interval '90 days')
DELETE FROM pull_notes WHERE at < now() - interval '365 days';
