title: Export invoices
intent: Our accountant wants each month's invoices as a spreadsheet.
risk: standard
environments: [staging, production]
obligations:
  - id: complete
    statement: Every invoice of the month is in the export, once.
    detail: Credit notes count as invoices. Cancelled ones do not.
    origin: requested
    checks:
      - id: complete
        method: test
        match: ["*Export*"]
        min_cases: 3
        variants: [pg15, pg17]
  - id: own-company
    statement: Nobody can export another company's invoices.
    area: privacy
    checks:
      - {id: tenant, method: test, match: ["*Tenant*"], per_environment: true, max_age: 30d}
  - id: readable
    statement: The accountant can open it and understands the columns.
  - id: quick
    statement: A year of invoices exports in under a minute.
    strength: should
    checks:
      - {id: quick, method: analysis}
assumptions:
  - {id: currency, statement: All invoices are in one currency.}
non_goals: [Sending the export by email.]
