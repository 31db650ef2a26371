title: Fetch our latest service reports
intent: >
  Every Monday I log in to the lift maintenance company's portal and copy out our newest
  service reports by hand. I would like my assistant to fetch them for me.
obligations:
  - id: own-account
    statement: Only reports about our own buildings are returned, never another customer's.
    detail: This holds on every page of the portal's list, and after signing in again.
    origin: inferred
    area: privacy
    checks:
      - {id: account, method: test, match: ["*Account*"], min_cases: 2, depends_on: ["portal/**"]}
  - id: newest
    statement: We get the ten newest reports, each with its title, date and a link to the original.
    origin: requested
    checks:
      - {id: newest, method: test, match: ["*Newest*"], depends_on: ["portal/**"]}
  - id: read-only
    statement: Nothing on the portal is ever changed, published or deleted.
    origin: default
    checks:
      - {id: read-only, method: test, match: ["*ReadOnly*"], depends_on: ["portal/**"]}
  - id: says-if-incomplete
    statement: If some reports could not be fetched, the list says so in words that I understand.
    origin: inferred
assumptions:
  - {id: dates, statement: The dates that the portal shows are right.}
non_goals:
  - Downloading the reports' attachments.
  - Judging whether the maintenance was done well.
effects:
  allow:
    - {operation: portal.read, target: "https://portal.example.com/reports*"}
    - {operation: mail.send, target: "*@insurer.example.com", approval: required}
  forbid:
    - {operation: portal.write}
  verify:
    - {id: complete, statement: The list that was handed over matches the portal's.}
  budget: {effects: 50}
