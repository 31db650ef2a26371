-- name: InsertChannelSecret :exec
INSERT INTO channel_secrets (channel, url, secret) VALUES (@channel, @url, @secret);

-- name: GetChannelSecret :one
SELECT url, secret FROM channel_secrets WHERE channel = @channel;

-- name: DeleteChannelSecret :exec
DELETE FROM channel_secrets WHERE channel = @channel;

-- name: TakeChannelTurn :execrows
-- Without a gap it leaves the time as it is, so that messages sent at once do not pause each other.
UPDATE channel_secrets
SET paused_until = CASE WHEN @gap::float8 > 0 THEN now() + make_interval(secs => @gap::float8) ELSE paused_until END
WHERE channel = @channel AND paused_until <= now();

-- name: PauseChannel :exec
UPDATE channel_secrets SET paused_until = greatest(paused_until, now() + make_interval(secs => @seconds::float8)) WHERE channel = @channel;

-- name: GetChannelPause :one
SELECT greatest(extract(epoch FROM s.paused_until - now()), 0)::float8 AS seconds,
    (SELECT count(*) FROM deliveries d WHERE d.recipient = s.channel AND d.status = 'pending' AND d.entry < @entry) AS ahead
FROM channel_secrets s WHERE s.channel = @channel;

-- name: HasFailedForAWeek :one
-- A test, which is tried once, does not count.
SELECT EXISTS (
    SELECT FROM deliveries d
    WHERE d.recipient = @recipient AND d.status = 'failed' AND d.attempts > 1 AND d.at < now() - interval '7 days'
        AND d.at > (SELECT coalesce(max(s.at), '-infinity') FROM deliveries s WHERE s.recipient = @recipient AND s.status = 'sent')
);

-- name: MarkGone :exec
UPDATE deliveries SET gone = true WHERE id = @id;

-- name: ListGoneAddresses :many
-- An address is tried again after 30 days, or once its owner has signed in.
SELECT d.recipient FROM deliveries d
WHERE d.project = @project AND d.gone AND d.medium = 'email' AND d.at > now() - interval '30 days'
    AND NOT EXISTS (SELECT FROM known_people p WHERE p.seen_at > d.at AND lower(p.identity ->> 'email') = lower(d.recipient));

-- name: ListChannels :many
-- Those that were not removed. One without its secrets was stopped, since its address is gone.
SELECT c.record, (NOT EXISTS (SELECT FROM channel_secrets s WHERE s.channel = c.id))::boolean AS stopped,
    coalesce((SELECT d.outcome FROM deliveries d WHERE d.recipient = c.id AND d.attempts > 0 AND d.status <> 'skipped' ORDER BY d.at DESC LIMIT 1), '')::text AS failure
FROM channels c WHERE c.project = @project AND NOT EXISTS (SELECT FROM revocations r WHERE r.subject = c.id) ORDER BY c.entry;

-- name: RememberPerson :exec
-- An ID token may say less than a sign-in did, so it replaces only what is no longer believed.
INSERT INTO known_people (id, identity, seen_at) VALUES (@id, @identity, now())
ON CONFLICT (id) DO UPDATE SET identity = excluded.identity, seen_at = excluded.seen_at
WHERE @signing_in::boolean OR known_people.seen_at < now() - interval '30 days';

-- name: ListKnownPeople :many
SELECT identity, (seen_at >= now() - interval '30 days')::boolean AS recent FROM known_people ORDER BY seen_at DESC;

-- name: Mute :exec
INSERT INTO mutes (project, address) VALUES (@project, @address) ON CONFLICT DO NOTHING;

-- name: Unmute :exec
DELETE FROM mutes WHERE project = @project AND address = @address;

-- name: ListMutes :many
SELECT address FROM mutes WHERE project = @project;

-- name: InsertAnnouncement :exec
INSERT INTO announcements (project, event) VALUES (@project, @event);

-- name: ListAnnouncements :many
SELECT id, event FROM announcements WHERE project = @project ORDER BY id;

-- name: DeleteAnnouncements :exec
DELETE FROM announcements WHERE id = ANY(@ids::bigint[]);

-- name: InsertDelivery :execrows
-- One that was skipped never went, so it may be queued again.
INSERT INTO deliveries (id, project, key, recipient, reminder, medium, name, message, status)
VALUES (@id, @project, @key, @recipient, @reminder, @medium, @name, @message, 'pending')
ON CONFLICT (project, key, recipient, reminder) DO UPDATE
SET id = excluded.id, message = excluded.message, status = 'pending', attempts = 0, outcome = '', at = now()
WHERE deliveries.status = 'skipped';

-- name: ListTold :many
SELECT key, recipient, reminder, status, at FROM deliveries WHERE project = @project AND key = ANY(@keys::text[]) AND status <> 'skipped';

-- name: GetDelivery :one
SELECT * FROM deliveries WHERE id = @id AND status = 'pending';

-- name: UpdateDelivery :exec
UPDATE deliveries SET status = @status, outcome = @outcome, attempts = attempts + (@status <> 'skipped')::integer, at = now() WHERE id = @id;

-- name: ListDeliveries :many
SELECT * FROM deliveries
WHERE project = @project AND entry < @before AND (@every::boolean OR recipient = @recipient)
    AND (@status::text = '' OR status = @status)
    AND has_words(concat_ws(' ', name, medium, outcome, message -> 'data' ->> 'title'), @search::text)
ORDER BY entry DESC LIMIT @most;
