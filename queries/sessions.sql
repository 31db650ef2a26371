-- name: InsertSession :exec
INSERT INTO sessions (hash, identity, browser, expires_at) VALUES (@hash, @identity, @browser, now() + make_interval(secs => @seconds::integer));

-- name: GetSession :one
-- Use is noted once a minute at most, so that few requests write.
SELECT id, identity, (used_at < now() - interval '1 minute')::boolean AS note_use FROM sessions
WHERE hash = @hash AND expires_at > now() AND used_at > now() - make_interval(secs => @idle::integer);

-- name: NoteSessionUse :exec
UPDATE sessions SET used_at = now() WHERE id = @id;

-- name: ListSessions :many
SELECT id, browser, created_at, used_at, expires_at FROM sessions
WHERE identity ->> 'subject' = @subject::text AND identity ->> 'issuer' = @issuer::text
    AND expires_at > now() AND used_at > now() - make_interval(secs => @idle::integer)
ORDER BY used_at DESC LIMIT 100;

-- name: DeleteOwnSession :exec
DELETE FROM sessions WHERE id = @id AND identity ->> 'subject' = @subject::text AND identity ->> 'issuer' = @issuer::text;

-- name: DeleteOtherSignIns :exec
WITH browsers AS (
    DELETE FROM sessions s WHERE s.id <> @kept::text AND s.identity ->> 'subject' = @subject::text AND s.identity ->> 'issuer' = @issuer::text
)
DELETE FROM logins l WHERE l.id <> @kept::text AND l.identity ->> 'subject' = @subject::text AND l.identity ->> 'issuer' = @issuer::text;

-- name: DeleteSignInsOf :one
-- Ends those of one person, named by email or subject, or else everyone's. It counts those that had not ended yet.
-- One who is named may be leaving, so the groups that they had are forgotten until they sign in again.
WITH groups AS (
    UPDATE known_people k SET identity = k.identity - 'claims'
    WHERE NOT @everyone::boolean AND (lower(k.identity ->> 'email') = lower(@person::text) OR k.identity ->> 'subject' = @person::text)
), browsers AS (
    DELETE FROM sessions s
    WHERE s.id <> @kept::text AND (@everyone::boolean OR lower(s.identity ->> 'email') = lower(@person::text) OR s.identity ->> 'subject' = @person::text)
    RETURNING s.expires_at > now() AND s.used_at > now() - make_interval(secs => @idle::integer) AS live
), command_lines AS (
    DELETE FROM logins l
    WHERE l.id <> @kept::text AND l.identity IS NOT NULL
        AND (@everyone::boolean OR lower(l.identity ->> 'email') = lower(@person::text) OR l.identity ->> 'subject' = @person::text)
    RETURNING l.expires_at > now() AND l.used_at > now() - make_interval(secs => @idle::integer) AS live
)
SELECT (SELECT count(*) FROM browsers WHERE live)::integer AS sessions, (SELECT count(*) FROM command_lines WHERE live)::integer AS logins;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE hash = @hash;

-- name: PruneSessions :exec
DELETE FROM sessions WHERE expires_at < now();

-- name: EnsureServerKey :one
-- Stores the key unless there is one of that name, and returns whichever is stored.
INSERT INTO server_keys (name, key) VALUES (@name, @key)
ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING key;
