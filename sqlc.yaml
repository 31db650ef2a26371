version: "2"
sql:
  - engine: postgresql
    schema: migrations
    queries: queries
    gen:
      go:
        package: db
        out: db
        sql_package: pgx/v5
        omit_unused_structs: true
        emit_pointers_for_null_types: true
        query_parameter_limit: 3
        overrides:
          - {db_type: timestamptz, go_type: time.Time}
          - {db_type: pg_catalog.timestamptz, go_type: time.Time}
          - {db_type: pg_catalog.int4, go_type: int}
          - {column: sessions.identity, go_type: assent/internal/model/access.Identity}
          - {column: logins.identity, go_type: "*assent/internal/model/access.Identity", nullable: true}
          - {column: evidence_remarks.remarks, go_type: "*assent/internal/model/record.Messages"}
          - {column: looks.latest, go_type: assent/internal/model/record.ReviewSnapshot}
          - {column: looks.earlier, go_type: assent/internal/model/record.ReviewSnapshot}
          - {column: decisions.head, go_type: "*assent/internal/model/record.Decision"}
          # A table of records needs its line once a query returns that column.
          - {column: projects.record, go_type: "*assent/internal/model/record.Project"}
          - {column: policies.record, go_type: "*assent/internal/model/record.Policy"}
          - {column: grants.record, go_type: "*assent/internal/model/record.Grant"}
          - {column: tokens.record, go_type: "*assent/internal/model/record.Token"}
          - {column: signers.record, go_type: "*assent/internal/model/record.Signer"}
          - {column: templates.record, go_type: "*assent/internal/model/record.Template"}
          - {column: availabilities.record, go_type: "*assent/internal/model/record.Availability"}
          - {column: versions.record, go_type: "*assent/internal/model/record.Version"}
          - {column: questions.record, go_type: "*assent/internal/model/record.Question"}
          - {column: endorsements.record, go_type: "*assent/internal/model/record.Endorsement"}
          - {column: rulings.record, go_type: "*assent/internal/model/record.Ruling"}
          - {column: candidates.record, go_type: "*assent/internal/model/record.Candidate"}
          - {column: submissions.record, go_type: "*assent/internal/model/record.Submission"}
          - {column: evidence.record, go_type: "*assent/internal/model/record.Evidence"}
          - {column: reports.record, go_type: "*assent/internal/model/record.Report"}
          - {column: transitions.record, go_type: "*assent/internal/model/record.Transition"}
          - {column: impacts.record, go_type: "*assent/internal/model/record.Impact"}
          - {column: decisions.record, go_type: "*assent/internal/model/record.Decision"}
          - {column: retractions.record, go_type: "*assent/internal/model/record.Retraction"}
          - {column: endings.record, go_type: "*assent/internal/model/record.Ending"}
          - {column: releases.record, go_type: "*assent/internal/model/record.Release"}
          - {column: deployments.record, go_type: "*assent/internal/model/record.Deployment"}
          - {column: residuals.record, go_type: "*assent/internal/model/record.Residual"}
          - {column: resolutions.record, go_type: "*assent/internal/model/record.Resolution"}
          - {column: runs.record, go_type: "*assent/internal/model/record.Run"}
          - {column: steps.record, go_type: "*assent/internal/model/record.Step"}
          - {column: effects.record, go_type: "*assent/internal/model/record.Effect"}
          - {column: comments.record, go_type: "*assent/internal/model/record.Comment"}
          - {column: erasures.record, go_type: "*assent/internal/model/record.Erasure"}
          - {column: channels.record, go_type: "*assent/internal/model/record.Channel"}
          - {column: forges.record, go_type: "*assent/internal/model/record.Forge"}
          - {column: forge_connections.worked_at, go_type: {import: time, type: Time, pointer: true}, nullable: true}
          - {column: forge_connections.failed_at, go_type: {import: time, type: Time, pointer: true}, nullable: true}
          - {column: commit_statuses.repeat_at, go_type: {import: time, type: Time, pointer: true}, nullable: true}
          - {column: known_people.identity, go_type: assent/internal/model/access.Identity}
          - {column: announcements.event, go_type: assent/internal/infra/notify.Event}
          - {column: deliveries.message, go_type: assent/internal/infra/notify.Message}
          - {column: deliveries.medium, go_type: assent/internal/model/record.Medium}
