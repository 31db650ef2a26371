-- name: InsertEndorsement :exec
INSERT INTO endorsements (entry, record) VALUES (@entry, @record);

-- name: ListEndorsements :many
SELECT record FROM endorsements WHERE project = @project AND digest = @digest ORDER BY entry;

-- name: InsertRuling :exec
INSERT INTO rulings (entry, record) VALUES (@entry, @record);

-- name: ListRulings :many
SELECT record FROM rulings WHERE project = @project AND contract = @contract AND version = @version;
