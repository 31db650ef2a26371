-- name: InsertQuestion :exec
INSERT INTO questions (entry, record) VALUES (@entry, @record);

-- name: InsertAnswer :exec
INSERT INTO answers (entry, record) VALUES (@entry, @record);

-- name: InsertClosure :exec
INSERT INTO closures (entry, record) VALUES (@entry, @record);


-- name: GetQuestionContract :one
SELECT contract FROM questions WHERE project = @project AND id = @id;

-- name: ListQuestions :many
SELECT entry, record FROM questions WHERE project = @project AND entry < @before ORDER BY entry DESC LIMIT @most;
