title: Refunds
intent: Customers can ask for a refund, and are told the outcome kindly.
obligations:
  - id: tone
    statement: A refusal says why, and what the customer can do next.
    checks:
      - id: tone
        method: judgment
        evaluator: second-model@2027-01
        rubric: refusals@3
        fixtures:
          - {name: kind refusal, expect: satisfies}
          - {name: bare refusal, expect: violates}
  - id: once
    statement: An order is refunded at most once.
    checks: [{id: once, method: test, match: ["*RefundTwice*"]}]
  - id: bounded
    statement: A refund never exceeds what was paid.
    checks: [{id: bounded, method: proof, axioms: [propext, Quot.sound]}]
