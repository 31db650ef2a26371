environments:
  staging:
    min_grade: self_reported
    approvals: 0
    waivable: [evidence_*]
  production:
    after: staging
    approvals: 1
    by_risk: {low: {approvals: 0}, high: {approvals: 2}}
    waivable: [evidence_*, contract_superseded, rule_failed]
    break_glass: true
    approval_ttl: 2d
    watch_cases: true
    require_report: true
    control_plane: {add: [Makefile]}
    capabilities:
      - {name: read_only_database, enforced_by: a database role without write rights}
    attributes: {credentials: read-only}
    rules:
      - name: not-at-weekends
        expr: '!(now.getDayOfWeek("Europe/Stockholm") in [0, 6]) || risk == "low"'
        message: Only low-risk changes go out at weekends.
      - name: names-its-image
        expr: '"image" in artifacts'
        message: Say which image is to be released.
