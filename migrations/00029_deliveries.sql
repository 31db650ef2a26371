-- +goose Up

-- Nothing is sent to a channel before this time.
ALTER TABLE channel_secrets ADD COLUMN paused_until timestamptz NOT NULL DEFAULT now();

-- This delivery found that its address is gone.
ALTER TABLE deliveries ADD COLUMN gone boolean NOT NULL DEFAULT false;
UPDATE deliveries SET gone = true WHERE outcome = 'The receiver answered 410, so the channel is stopped.';
CREATE INDEX ON deliveries (project) WHERE gone;
CREATE INDEX ON deliveries (recipient, entry) WHERE status = 'pending';
