-- name: InsertProject :exec
INSERT INTO projects (entry, record) VALUES (@entry, @record);

-- name: InsertPolicy :exec
INSERT INTO policies (entry, record) VALUES (@entry, @record);


-- name: GetProject :one
SELECT record FROM projects WHERE id = @id;

-- name: ListProjects :many
SELECT record FROM projects WHERE @every::boolean OR id = ANY(@ids::text[]) ORDER BY id;

-- name: GetPolicy :one
SELECT record FROM policies WHERE project = @project AND version = @version;
