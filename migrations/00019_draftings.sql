-- +goose Up

-- How the last try at having a model draft each request stands. What it proposes is in the ledger.
CREATE TABLE draftings (
    project text NOT NULL,
    contract text NOT NULL,
    try integer NOT NULL,
    model text NOT NULL,
    status text NOT NULL CHECK (status IN ('pending', 'drafted', 'failed', 'overtaken')),
    -- The request's latest version when the status was set.
    version integer NOT NULL,
    message text NOT NULL,
    at timestamptz NOT NULL,
    PRIMARY KEY (project, contract)
);
