-- +goose Up

-- The subject of each transition of type effect.
CREATE TABLE effect_subjects (
    transition text PRIMARY KEY REFERENCES transitions (id),
    project text NOT NULL,
    run text NOT NULL,
    effect text NOT NULL UNIQUE
);
CREATE INDEX ON effect_subjects (run);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON effect_subjects
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- An effect's reviews belong to no revision, and are found by their transition.
CREATE INDEX ON reviews (transition);
CREATE INDEX ON retractions (transition);

CREATE VIEW hold_records AS
SELECT id AS transition, entry, 'transition'::text AS kind, record FROM transitions
UNION ALL SELECT transition, entry, 'review', record FROM reviews
UNION ALL SELECT transition, entry, 'retraction', record FROM retractions
UNION ALL SELECT transition, entry, 'decision', head FROM decisions
UNION ALL SELECT transition, entry, 'ending', record FROM endings;

-- Nonces are kept apart from the records, so that none reaches the ledger. The dispatch is what spends one.
CREATE TABLE nonces (
    effect text PRIMARY KEY REFERENCES effects (id),
    requester text NOT NULL,
    nonce text NOT NULL
);
