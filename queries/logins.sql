-- name: InsertLogin :one
-- Stores nothing while too many logins wait, since anyone may begin one.
INSERT INTO logins (id, hash, computer, code, expires_at)
SELECT @id, @hash, @computer, @code::text, now() + make_interval(secs => @seconds::integer)
WHERE (SELECT count(*) FROM logins WHERE person IS NULL AND expires_at > now()) < @most::integer
RETURNING *;

-- name: GetLoginBySecret :one
-- Use is noted as a session's is.
SELECT sqlc.embed(logins), (used_at < now() - interval '1 minute')::boolean AS note_use FROM logins
WHERE hash = @hash AND expires_at > now() AND (identity IS NULL OR used_at > now() - make_interval(secs => @idle::integer));

-- name: NoteLoginUse :exec
UPDATE logins SET used_at = now() WHERE id = @id;

-- name: GetLoginByCode :one
SELECT * FROM logins WHERE code = @code::text AND expires_at > now();

-- name: ConfirmLogin :one
-- It runs out no later than the session that confirms it, whose claims it keeps.
UPDATE logins l SET code = NULL, person = @person::text, identity = @identity, used_at = now(),
    expires_at = least(now() + make_interval(secs => @seconds::integer), (SELECT s.expires_at FROM sessions s WHERE s.id = @session::text))
WHERE l.code = @code::text AND l.expires_at > now() RETURNING l.*;

-- name: ListLogins :many
SELECT * FROM logins WHERE person = @person::text AND expires_at > now() AND used_at > now() - make_interval(secs => @idle::integer)
ORDER BY created_at DESC;

-- name: DeleteLogin :exec
DELETE FROM logins WHERE person = @person::text AND id = @id;

-- name: DeleteLoginBySecret :exec
DELETE FROM logins WHERE hash = @hash;

-- name: PruneLogins :exec
DELETE FROM logins WHERE expires_at < now();

-- name: UsedByOthers :one
-- Whether anyone but this person has founded a project or granted a role.
SELECT EXISTS (
    SELECT FROM projects p WHERE p.record -> 'by' ->> 'id' <> @person::text
    UNION ALL
    SELECT FROM grants g WHERE g.record -> 'by' ->> 'id' <> @person::text
)::boolean;
