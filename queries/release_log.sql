-- name: ListReleaseLog :many
-- Releases, each with the decision that admitted it, and deployments of what the gate did not admit.
SELECT found.entry, found.revision, found.decision FROM ((
    SELECT r.entry, r.revision, (SELECT s.decision FROM transition_status s WHERE s.transition = r.transition)::text AS decision FROM releases r
    WHERE r.project = @project AND r.entry < @before AND r.entry > @after AND (@environment::text = '' OR r.environment = @environment)
        AND record_time(r.record) <@ tstzrange(@since::timestamptz, @until::timestamptz)
    ORDER BY r.entry DESC LIMIT @most::integer
) UNION ALL (
    SELECT d.entry, d.revision, ''::text FROM deployment_attempts t JOIN deployments d ON d.entry = t.entry
    WHERE t.project = @project AND t.origin = 0 AND t.entry < @before AND t.entry > @after AND (@environment::text = '' OR t.environment = @environment)
        AND record_time(d.record) <@ tstzrange(@since::timestamptz, @until::timestamptz)
    ORDER BY t.entry DESC LIMIT @most::integer
)) found ORDER BY found.entry DESC LIMIT @most::integer;

-- name: ListReleaseLogEntries :many
-- What the release log says of some revisions, with some decisions. It leaves out the bulk: results and paths.
SELECT l.id, l.kind, l.body FROM unnest(@revisions::text[]) wanted (revision) CROSS JOIN LATERAL (
    SELECT e.id, e.kind, e.body FROM ledger e WHERE e.topic = @project::text || ' revision ' || wanted.revision AND e.kind NOT IN ('reading', 'paths') OFFSET 0) l
UNION ALL
SELECT d.entry, 'decision', convert_to(d.head::text, 'UTF8') FROM decisions d WHERE d.id = ANY(@decisions::text[])
ORDER BY 1;
