title: Read from another system
description: The product reads data from another system, and never changes anything there.
parameters:
  - {name: system, label: The other system, help: "For example: the warehouse's stock list."}
  - {name: data, type: text, label: "What is read, and what for"}
  - {name: host, type: name, label: Its host name, help: "For example: api.example.com."}
  - {name: test, label: A word in the names of its tests, default: Integration}
contract:
  title: "Read from {{system}}"
  risk: standard
  obligations:
    - id: reads
      statement: "The product reads this from {{system}}: {{data}}"
      origin: requested
      checks:
        - {id: reads, method: test, match: ["*{{test}}*"]}
    - id: read-only
      statement: "The product's credentials for {{system}} let it read, and nothing more."
      origin: default
    - id: outage
      statement: "When {{system}} does not answer, the product says so, and the rest of it keeps working."
      origin: default
  effects:
    allow:
      - {operation: fetch, target: "https://{{host}}/*"}
  non_goals: ["Writing to {{system}}."]
