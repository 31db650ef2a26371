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
          - {column: sessions.identity, go_type: assent/internal/access.Identity}
          - {column: logins.identity, go_type: "*assent/internal/access.Identity", nullable: true}
          - {column: evidence_remarks.remarks, go_type: "*assent/internal/record.Remarks"}
          - {column: looks.latest, go_type: assent/internal/record.Sight}
          - {column: looks.earlier, go_type: assent/internal/record.Sight}
          - {column: decisions.head, go_type: "*assent/internal/record.Decision"}
          # A table of records needs its line once a query returns that column.
          - {column: projects.record, go_type: "*assent/internal/record.Project"}
          - {column: policies.record, go_type: "*assent/internal/record.Policy"}
          - {column: grants.record, go_type: "*assent/internal/record.Grant"}
          - {column: tokens.record, go_type: "*assent/internal/record.Token"}
          - {column: signers.record, go_type: "*assent/internal/record.Signer"}
          - {column: templates.record, go_type: "*assent/internal/record.Template"}
          - {column: availabilities.record, go_type: "*assent/internal/record.Availability"}
          - {column: versions.record, go_type: "*assent/internal/record.Version"}
          - {column: questions.record, go_type: "*assent/internal/record.Question"}
          - {column: endorsements.record, go_type: "*assent/internal/record.Endorsement"}
          - {column: rulings.record, go_type: "*assent/internal/record.Ruling"}
          - {column: candidates.record, go_type: "*assent/internal/record.Candidate"}
          - {column: submissions.record, go_type: "*assent/internal/record.Submission"}
          - {column: evidence.record, go_type: "*assent/internal/record.Evidence"}
          - {column: reports.record, go_type: "*assent/internal/record.Report"}
          - {column: transitions.record, go_type: "*assent/internal/record.Transition"}
          - {column: impacts.record, go_type: "*assent/internal/record.Impact"}
          - {column: decisions.record, go_type: "*assent/internal/record.Decision"}
          - {column: endings.record, go_type: "*assent/internal/record.Ending"}
          - {column: releases.record, go_type: "*assent/internal/record.Release"}
          - {column: residuals.record, go_type: "*assent/internal/record.Residual"}
          - {column: resolutions.record, go_type: "*assent/internal/record.Resolution"}
          - {column: runs.record, go_type: "*assent/internal/record.Run"}
          - {column: steps.record, go_type: "*assent/internal/record.Step"}
          - {column: effects.record, go_type: "*assent/internal/record.Effect"}
          - {column: comments.record, go_type: "*assent/internal/record.Comment"}
          - {column: erasures.record, go_type: "*assent/internal/record.Erasure"}
          - {column: channels.record, go_type: "*assent/internal/record.Channel"}
          - {column: known_people.identity, go_type: assent/internal/access.Identity}
          - {column: announcements.event, go_type: assent/internal/notify.Event}
          - {column: deliveries.message, go_type: assent/internal/notify.Message}
          - {column: deliveries.medium, go_type: assent/internal/record.Medium}
