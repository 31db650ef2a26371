title: Update a dependency
description: One library moves to another version. Only the files that list dependencies may change, and the tests still pass.
parameters:
  - {name: dependency, label: The dependency, help: Its name as the package manager has it.}
  - {name: version, label: The version to move to}
  - name: files
    type: choice
    label: The files that list it
    values:
      - "{go.mod,go.sum}"
      - "{package.json,package-lock.json,yarn.lock,pnpm-lock.yaml}"
      - "{pyproject.toml,requirements*.txt,poetry.lock,uv.lock}"
      - "{Cargo.toml,Cargo.lock}"
      - "{Gemfile,Gemfile.lock}"
      - "{pom.xml,build.gradle,build.gradle.kts,libs.versions.toml}"
contract:
  title: "Update {{dependency}} to {{version}}"
  risk: low
  scope:
    write: ["**/{{files}}"]
  obligations:
    - id: still-works
      statement: "With {{dependency}} at {{version}}, everything that is tested still works."
      origin: default
      checks:
        - {id: suite, method: test, match: ["*"]}
  non_goals: [Changes to the product's own code.]
