title: Search is quick, accessible, accurate and free to ship
obligations:
  - id: load
    statement: Under load, 95% of requests take less than 200 ms, and fewer than 1% fail.
    checks:
      - id: load
        method: data
        expr: >-
          data.metrics.http_reqs.count >= 100 &&
          data.metrics.http_req_duration["p(95)"] < 200 &&
          data.metrics.http_req_failed.value < 0.01
  - id: accessible
    statement: No audited page has a serious or critical barrier.
    checks:
      - id: accessible
        method: data
        expr: >-
          size(data) > 0 && data.all(page,
          size(page.passes) > 0 && page.violations.all(v, v.impact in ["minor", "moderate"]))
  - id: accurate
    statement: The model answers at least 80% of HellaSwag rightly, on the whole set.
    checks:
      - id: accurate
        method: data
        expr: data.config.limit == null && data.results.hellaswag["acc_norm,none"] >= 0.8
  - id: licences
    statement: Every dependency states its licences, and all are on the agreed list.
    checks:
      - id: licences
        method: data
        expr: >-
          size(data.components) > 0 && data.components.all(c,
          !has(c.components) && has(c.licenses) && size(c.licenses) > 0 && c.licenses.all(l,
          (has(l.expression) ? l.expression : has(l.license.id) ? l.license.id : l.license.name)
          in ["MIT", "ISC", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause"]))
