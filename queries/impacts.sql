-- name: InsertImpact :exec
INSERT INTO impacts (entry, record) VALUES (@entry, @record);

-- name: InsertAssessment :exec
INSERT INTO assessments (entry, record) VALUES (@entry, @record);

-- name: GetImpact :one
SELECT record FROM impacts WHERE project = @project AND id = @id;
