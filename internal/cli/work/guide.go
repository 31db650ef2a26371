package work

// DocumentExample is the contract that DocumentGuide shows.
const DocumentExample = `title: Order history
intent: Customers can see what they ordered.
obligations:
  - id: own-orders
    statement: A customer sees only their own orders.
    checks:
      - {id: own-orders-tested, method: test, match: ["*own orders*"], min_cases: 2}
  - id: tone
    statement: The page reads politely.
    checks:
      - {id: tone-read, method: review}`

// DocumentGuide tells an agent how to write a contract.
const DocumentGuide = `A contract looks like this. Keep the requester's title and intent, and write each statement for someone who is no engineer.

` + DocumentExample + `

A check has an id that is unique in the contract, and a method: test (test reports), review (a person's word, the default for an obligation with no checks), analysis, coverage, mutation, provenance, state, judgment or proof.

A test check may set match (patterns with *, on a case's name or class.name; letter case counts; all cases unless given), mentions (ids that a case's name must hold), min_cases (how many must pass; 1 unless given) and new_test (count only cases that the last release did not pass). An analysis check may set tool, level and paths; a coverage or mutation check minimum (a percentage) and paths. A review check may set every_revision.

A check may also set variants (each must pass), per_environment, max_age (such as 30d) and depends_on (all the files that bear on it, so that a result can be reused). The server has every field at /api/v1/schemas/contract.json.`
