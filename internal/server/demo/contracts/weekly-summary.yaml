title: Email me a weekly summary
intent: On Mondays, send me a short email about the reports that came in during the week.
risk: low
obligations:
  - id: monday
    statement: A summary of the week's new reports arrives every Monday by eight.
    origin: requested
    checks:
      - {id: monday, method: test, match: ["*Summary*"]}
  - id: only-me
    statement: The summary goes to me, and to nobody else.
    checks:
      - {id: recipient, method: test, match: ["*Recipient*"]}
