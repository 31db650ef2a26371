version: "2"

linters:
  default: standard
  disable: [govet] # make lint runs go vet itself
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        # Each folder of internal/ imports only those before it.
        base:
          list-mode: lax
          files: ["${base-path}/internal/base/**", "!$test"]
          allow: [assent/internal/base]
          deny: &upward [{pkg: assent/, desc: "imports point one way: see the map in CONTRIBUTING.md"}]
        evidence:
          list-mode: lax
          files: ["${base-path}/internal/evidence/**", "!$test"]
          allow: [assent/internal/base, assent/internal/evidence]
          deny: *upward
        model:
          list-mode: lax
          files: ["${base-path}/internal/model/**", "!$test"]
          allow: [assent/internal/base, assent/internal/evidence, assent/internal/model]
          deny: *upward
        rules:
          list-mode: lax
          files: ["${base-path}/internal/rules/**", "!$test"]
          allow: [assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules]
          deny: *upward
        audit:
          list-mode: lax
          files: ["${base-path}/internal/audit/**", "!$test"]
          allow: [assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit]
          deny: *upward
        api:
          list-mode: lax
          files: ["${base-path}/internal/api/**", "!$test"]
          allow: [
            assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit,
            assent/internal/api
          ]
          deny: *upward
        infra:
          list-mode: lax
          files: ["${base-path}/internal/infra/**", "!$test"]
          allow: [assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/infra]
          deny: *upward
        # Two columns hold types of notify.
        store:
          list-mode: lax
          files: ["${base-path}/internal/store/**", "${base-path}/db/**", "${base-path}/migrations/**", "!$test"]
          allow: [
            assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit,
            assent/internal/infra/notify, assent/internal/store, assent/db, assent/migrations
          ]
          deny: *upward
        service:
          list-mode: lax
          files: ["${base-path}/internal/service/**", "!$test"]
          allow: [
            assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit,
            assent/internal/api, assent/internal/infra, assent/internal/store, assent/internal/service, assent/db
          ]
          deny: *upward
        # No reader's pages import another's. The built-in provider's page is drawn from that provider's own type.
        web:
          list-mode: lax
          files: ["${base-path}/web/**", "${base-path}/static/**", "!$test"]
          allow: [
            assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit,
            assent/internal/api, assent/internal/infra/auth/builtin, assent/web/ui, assent/web/parts, assent/static
          ]
          deny: *upward
        web-ui:
          list-mode: lax
          files: ["${base-path}/web/ui/**", "${base-path}/static/**", "!$test"]
          deny: [{pkg: assent/web, desc: "what needs parts belongs in parts"}]
        # It needs db only to tell a lost database from a fault.
        handlers:
          list-mode: lax
          files: ["${base-path}/handlers/**", "!$test"]
          allow: [
            assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit,
            assent/internal/api, assent/internal/infra, assent/internal/service, assent/db$, assent/web, assent/static
          ]
          deny: *upward
        server:
          list-mode: lax
          files: ["${base-path}/internal/server/**", "!$test"]
          allow: [
            assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit,
            assent/internal/api, assent/internal/infra, assent/internal/store, assent/internal/service, assent/internal/server,
            assent/db, assent/handlers
          ]
          deny: *upward
        # Clients reach the server only by its API.
        cli:
          list-mode: lax
          files: ["${base-path}/internal/cli/**", "!$test"]
          allow: [
            assent/internal/base, assent/internal/evidence, assent/internal/model, assent/internal/rules, assent/internal/audit,
            assent/internal/api, assent/internal/cli
          ]
          deny: *upward
        # The rules and the pages do no I/O, so that an auditor can replay them. Packages io and io/fs work only on what they are handed.
        no-io:
          list-mode: strict
          files: [
            "${base-path}/internal/base/**", "${base-path}/internal/evidence/**", "${base-path}/internal/model/**",
            "${base-path}/internal/rules/**", "${base-path}/internal/audit/**", "${base-path}/internal/api/**",
            "${base-path}/web/**", "!$test"
          ]
          allow: [
            archive/zip, bufio, bytes, cmp, compress/, context, crypto$, crypto/ecdsa, crypto/ed25519, crypto/rsa, crypto/sha256,
            crypto/sha512, crypto/x509, embed, encoding, errors, fmt, hash$, html$, io$, io/fs, iter, maps, math$, math/big,
            math/bits, net/url, path$, reflect, regexp, runtime$, slices, sort, strconv, strings, sync, time, unicode, assent/,
            cel.dev/cel-go, github.com/a-h/templ, github.com/aymanbagabas/go-udiff, github.com/bmatcuk/doublestar/v4,
            github.com/cucumber/gherkin/go, github.com/cucumber/messages/go,
            github.com/go-json-experiment/json, github.com/google/jsonschema-go, github.com/hashicorp/golang-lru/v2, github.com/rivo/uniseg,
            github.com/secure-systems-lab/go-securesystemslib, github.com/yuin/goldmark, go.yaml.in/yaml/v3,
            golang.org/x/mod/sumdb/note, golang.org/x/mod/sumdb/tlog, golang.org/x/net/html/charset, golang.org/x/text
          ]
        no-sql:
          list-mode: lax
          files: [
            "${base-path}/internal/infra/**", "${base-path}/internal/cli/**", "${base-path}/internal/server/demo/**",
            "${base-path}/handlers/**", "${base-path}/cmd/**", "!$test"
          ]
          deny:
            - {pkg: database/sql, desc: &sql "SQL belongs in queries/, and is run by an operation"}
            - {pkg: github.com/jackc/pgx, desc: *sql}
            - {pkg: github.com/pressly/goose, desc: *sql}
        tests-only:
          list-mode: lax
          files: ["$all", "!$test", "!${base-path}/e2e/harness/**"]
          deny:
            - {pkg: assent/internal/infra/auth/authtest, desc: "it is a provider for tests"}
            - {pkg: assent/internal/audit/ledgertest, desc: "it builds records for tests"}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer|Local)|context\.With(Timeout|Deadline).*)$
          msg: the rules and the pages read no clock
        - pattern: ^(fmt\.(Print|Scan).*|x509\.SystemCertPool|doublestar\.FilepathGlob)$
          msg: the rules and the pages do no I/O
        - pattern: ^\w+\.Ops$
          msg: areas share functions that take the transaction, and never use another's operations
    exhaustive:
      default-signifies-exhaustive: true
    # Errors that users read are whole sentences, so staticcheck's ST1005 is off and revive's error-strings is left out.
    staticcheck:
      checks: [all, -ST1005]
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,*testing.B,testing.TB"
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    # Templates are checked for what they import and call, through the code that is generated from them.
    generated: disable
    paths: [node_modules]
    rules:
      - path: (_templ\.go|\.templ|\.sql\.go|^db/(db|models)\.go)$
        linters: [bodyclose, errcheck, errorlint, exhaustive, gocritic, goimports, ineffassign, misspell, nilerr, revive, staticcheck, unconvert, unparam, unused]
      - {linters: [depguard], path: ^web/ui/form, text: crypto/rand} # each form carries a new idempotency key
      - {linters: [depguard], path: ^internal/base/media/, text: net/http} # only for DetectContentType, which does no I/O
      - {linters: [revive], path: ^web/parts/words, text: exported var} # a glossary's type says what it is for
      - {linters: [revive, staticcheck], path: ^e2e/, text: dot imports|^exported} # the harness is the suites' own vocabulary
      - {linters: [forbidigo], path: _test\.go$}
      - {linters: [forbidigo], text: the rules and the pages, path-except: ^(internal/(base|evidence|model|rules|audit|api)|web)/}
      - {linters: [forbidigo], text: areas share, path-except: ^internal/service/}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [assent]
  exclusions:
    generated: lax
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  build-tags: [gitea, keep, mailpit, self, screenshots, switchoff]
  allow-parallel-runners: true
