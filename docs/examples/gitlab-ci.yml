# Save as .gitlab-ci.yml. The grants that it needs are in docs/pipelines.md.
workflow:
  rules:
    - if: $CI_COMMIT_BRANCH

variables:
  ASSENT_URL: https://assent.example.com
  ASSENT_PROJECT: shop
  # Where you keep your build of the assent command, and its SHA-256.
  DOWNLOAD: https://downloads.example.com/assent-linux-amd64
  DOWNLOAD_SHA256: replace-with-its-checksum

default:
  image: buildpack-deps:stable
  before_script:
    - curl --fail --silent --show-error --location --output /usr/local/bin/assent "$DOWNLOAD"
    - echo "$DOWNLOAD_SHA256  /usr/local/bin/assent" | sha256sum --check
    - chmod +x /usr/local/bin/assent

stages: [test, report, gate, deploy]

# This job runs the change's own code, so it gets no token.
test:
  stage: test
  script:
    - assent test --output run.zip -- make test
    - make shop.tar.gz
  artifacts:
    when: always
    paths: [run.zip, shop.tar.gz]

.assent:
  id_tokens:
    ASSENT_ID_TOKEN:
      aud: https://assent.example.com
  timeout: 40m # the token lasts as long, and cannot be renewed
  variables:
    GIT_DEPTH: "0" # the authors, and the last release to compare with

report:
  extends: .assent
  stage: report
  when: always
  script:
    - assent evidence add run.zip

forecast:
  extends: .assent
  stage: gate
  rules:
    - if: $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
  script:
    - assent gate --environment production --dry-run
  allow_failure:
    exit_codes: 3

gate:
  extends: .assent
  stage: gate
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - sum=$(sha256sum shop.tar.gz)
    - assent gate --environment production --artifact "shop=sha256:${sum%% *}" --wait 30m

deploy:
  stage: deploy
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - ./deploy shop.tar.gz
