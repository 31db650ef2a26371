-- name: InsertSession :exec
INSERT INTO sessions (hash, identity, expires_at) VALUES (@hash, @identity, now() + make_interval(secs => @seconds::integer));

-- name: GetSession :one
SELECT identity FROM sessions WHERE hash = @hash AND expires_at > now();

-- name: DeleteSession :exec
DELETE FROM sessions WHERE hash = @hash;

-- name: PruneSessions :exec
DELETE FROM sessions WHERE expires_at < now();

-- name: EnsureServerKey :one
-- Stores the key unless there is one of that name, and returns whichever is stored.
INSERT INTO server_keys (name, key) VALUES (@name, @key)
ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING key;
