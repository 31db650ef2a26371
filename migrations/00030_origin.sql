-- +goose Up

-- The one row names its own table and the transaction that wrote it. Loading a dump makes both anew, so the row
-- is then wrong about them, whichever program loaded it. Vacuuming, replication and pg_upgrade keep both.
CREATE TABLE origin (
    table_id oid NOT NULL,
    written_by xid NOT NULL
);
INSERT INTO origin VALUES ('origin'::regclass, pg_current_xact_id()::xid);
