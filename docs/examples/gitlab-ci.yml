# Save as .gitlab-ci.yml. The grants that it needs are in docs/reference/pipelines.md.
workflow:
  rules:
    - if: $CI_MERGE_REQUEST_ID # also merged results and merge trains
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

variables:
  ASSENT_URL: https://assent.example.com
  ASSENT_PROJECT: shop
  # Where you keep the archive that Assent's "make dist" made, and its checksum from SHA256SUMS.
  DOWNLOAD: https://downloads.example.com/assent-1.1.0-linux-amd64.tar.gz
  DOWNLOAD_SHA256: replace-with-its-checksum

default:
  image: buildpack-deps:stable
  before_script:
    - unpacked=$(mktemp -d)
    - curl --fail --silent --show-error --location --output "$unpacked/assent.tar.gz" "$DOWNLOAD"
    - test -z "$DOWNLOAD_SHA256" || echo "$DOWNLOAD_SHA256  $unpacked/assent.tar.gz" | sha256sum --check
    - tar -xzf "$unpacked/assent.tar.gz" --strip-components=1 -C "$unpacked"
    - export PATH="$unpacked:$PATH"
    # The status goes on the merge request's head, so check that, and not GitLab's trial merge.
    - if [ "$CI_MERGE_REQUEST_EVENT_TYPE" = merged_result ]; then git checkout --quiet --detach "$CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"; fi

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
    GIT_DEPTH: "0" # the base, the authors, and the last release to compare with
    ASSENT_OUTPUT: /tmp/assent-$CI_JOB_ID # gets a line such as outcome=admitted

report:
  extends: .assent
  stage: report
  when: always
  script:
    - assent evidence add run.zip

# Where Assent posts the status, that holds the merge and turns by itself, so a hold does not fail the job.
check:
  extends: .assent
  stage: gate
  when: always
  rules:
    - if: $CI_MERGE_REQUEST_ID
  script:
    - assent check || (grep -qx outcome=held "$ASSENT_OUTPUT" && grep -qx status_posted=true "$ASSENT_OUTPUT")

# If a newer commit was released first, this pipeline has nothing to deploy, and that is no failure.
gate:
  extends: .assent
  stage: gate
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - sum=$(sha256sum shop.tar.gz)
    - assent gate --environment production --artifact "shop=sha256:${sum%% *}" --wait 30m || grep -qx outcome=superseded "$ASSENT_OUTPUT"

# One deploy runs at a time. Each asks again when its turn comes, so an older one never follows a newer.
deploy:
  extends: .assent
  stage: deploy
  resource_group: production
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - sum=$(sha256sum shop.tar.gz)
    - assent deploy --environment production --artifact "shop=sha256:${sum%% *}" -- ./deploy shop.tar.gz || grep -qx outcome=superseded "$ASSENT_OUTPUT"
