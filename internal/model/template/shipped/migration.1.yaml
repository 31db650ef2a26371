title: Migrate data
description: Stored data changes its shape. Nothing is lost, the running release keeps working, and there is a way back.
parameters:
  - {name: summary, label: "The migration, in a few words", help: "For example: split the name into first and last."}
  - {name: result, type: text, label: What is true of the data afterwards}
  - {name: test, label: A word in the names of the tests that run it, default: Migrat}
contract:
  title: "Migrate: {{summary}}"
  risk: high
  obligations:
    - id: migrated
      statement: "{{result}}"
      origin: requested
      checks:
        - {id: migrated, method: test, match: ["*{{test}}*"]}
    - id: nothing-lost
      statement: No stored record is lost, or changed in a way that was not asked for.
      origin: default
    - id: compatible
      statement: The release that is live keeps working while the migration runs, and after it.
      origin: default
    - id: way-back
      statement: There is a way back to the data as it was, and it has been tried.
      origin: default
