-- name: GetDrafting :one
SELECT * FROM draftings WHERE project = @project AND contract = @contract;

-- name: PutDrafting :exec
INSERT INTO draftings (project, contract, try, model, status, version, message, at)
VALUES (@project, @contract, @try, @model, @status, @version, @message, @at)
ON CONFLICT (project, contract) DO UPDATE SET try = excluded.try, model = excluded.model,
    status = excluded.status, version = excluded.version, message = excluded.message, at = excluded.at;
