title: Keep copies of old reports
intent: The portal forgets reports after a year, and our insurer asks for older ones.
obligations:
  - id: six-years
    statement: A copy of each report is kept for six years, and then deleted.
    area: privacy
    checks:
      - {id: retention, method: test, match: ["*Retention*"]}
  - id: no-phone-numbers
    statement: Engineers' and tenants' phone numbers are taken out of the copies.
    area: privacy
    checks:
      - {id: redaction, method: test, match: ["*Redact*"]}
