title: Fix a bug
description: Something does not work as it should. A test shows that it is mended, and the other tests still pass.
parameters:
  - {name: summary, label: "The bug, in a few words", help: "For example: totals ignore credit notes."}
  - {name: actual, type: text, label: What happens now}
  - {name: expected, type: text, label: What should happen}
  - name: test
    label: A word in the name of the test that shows it
    help: Leave it as it is if you do not know. Those who build will name their test after it.
    default: Regression
contract:
  title: "Fix: {{summary}}"
  intent: "What happens now: {{actual}}"
  risk: low
  obligations:
    - id: fixed
      statement: "{{expected}}"
      origin: requested
      checks:
        - {id: fixed, method: test, match: ["*{{test}}*"]}
    - id: nothing-else-breaks
      statement: Everything else that is tested still works.
      origin: default
      checks:
        - {id: suite, method: test, match: ["*"]}
  non_goals: [New features.]
