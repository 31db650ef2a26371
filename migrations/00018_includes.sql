-- +goose Up

-- What a version includes, so that it can be loaded with it without opening any document.
ALTER TABLE versions ADD COLUMN includes jsonb GENERATED ALWAYS AS (nullif(record -> 'document' -> 'includes', 'null')) STORED;
CREATE INDEX ON versions (project, contract) WHERE includes IS NOT NULL;
