title: Assent holds what it cannot vouch for, and admits the rest
intent: >
  We want a gate that never lets a release through without its grounds, and that people have no
  reason to route around.
obligations:
  - id: main-job
    statement: A request can go from a question to an admitted release, through the pages and the command line.
    origin: requested
    checks:
      - {id: main-job, method: test, match: ["TestBrowser*"]}
  - id: no-false-pass
    statement: Each known way for a release to lack its grounds stops it, and the same release with its grounds goes through.
    origin: requested
    checks:
      - {id: conformance, method: test, match: ["TestConformance/*"], min_cases: 24}
      - id: properties
        method: test
        match: [TestTheOrderOfEvidenceDoesNotMatter, "Test*NeverAdmits", TestARepeatChangesNothing]
        min_cases: 4
  - id: authority
    statement: Nobody can do more than their role allows, on any route.
    origin: requested
    checks:
      - {id: routes, method: test, match: ["TestRoutesThat*"]}
  - id: all-tests
    statement: Every other test passes too.
    origin: default
    checks:
      - {id: all-tests, method: test}
