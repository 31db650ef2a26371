-- +goose Up

-- A deployment of what the gate did not admit has no release, and nor has its follow-up.
ALTER TABLE deployments DROP COLUMN release;
ALTER TABLE deployments ADD COLUMN release text GENERATED ALWAYS AS (nullif(record ->> 'release', '')) STORED REFERENCES releases (id);

-- Each deployment with its environment. `origin` is the entry of the release that first admitted its build, or 0.
CREATE VIEW placed_deployments AS
SELECT d.entry, d.project, coalesce(r.environment, d.record ->> 'environment')::text AS environment,
    (d.record ->> 'succeeded')::boolean AS succeeded, coalesce(o.entry, r.entry, 0)::bigint AS origin
FROM deployments d LEFT JOIN releases r ON r.id = d.release LEFT JOIN releases o ON o.id = r.record -> 'rollback' ->> 'to';

-- The projection of that view, which can be searched by environment.
CREATE TABLE deployment_attempts (
    entry bigint PRIMARY KEY,
    project text NOT NULL,
    environment text NOT NULL,
    succeeded boolean NOT NULL,
    origin bigint NOT NULL
);
CREATE INDEX ON deployment_attempts (project, environment, entry);
CREATE INDEX ON deployment_attempts (project, entry) WHERE origin = 0;
INSERT INTO deployment_attempts SELECT entry, project, environment, succeeded, origin FROM placed_deployments;

DROP TABLE deployed_releases;
