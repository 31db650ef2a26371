# Save as .gitea/workflows/assent.yml. The tokens that it needs are in docs/reference/pipelines.md.
name: Release
on:
  push:
    branches: [main]
  pull_request:

# A new push to a pull request cancels its last run. Runs of the main branch go side by side.
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

env:
  ASSENT_URL: https://assent.example.com
  ASSENT_PROJECT: shop
  # Where you keep the archive that Assent's "make dist" made, and its checksum from SHA256SUMS.
  DOWNLOAD: https://downloads.example.com/assent-1.1.0-linux-amd64.tar.gz
  DOWNLOAD_SHA256: replace-with-its-checksum

jobs:
  # This job runs the change's own code, so it gets no token.
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
      - name: Install assent
        run: |
          cd "$(mktemp -d "$RUNNER_TEMP/assent.XXXXXX")"
          curl --fail --silent --show-error --location --output assent.tar.gz "$DOWNLOAD"
          test -z "$DOWNLOAD_SHA256" || echo "$DOWNLOAD_SHA256  assent.tar.gz" | sha256sum --check
          tar -xzf assent.tar.gz --strip-components=1
          pwd >> "$GITHUB_PATH"
      - run: assent test --output run.zip -- make test
      - run: make shop.tar.gz
      - uses: actions/upload-artifact@v3
        if: ${{ !cancelled() }}
        with:
          name: built
          path: |
            run.zip
            shop.tar.gz

  # Have the branch require the status "assent" or, with no forge connected, this job.
  # It runs also when tests fail, since a skipped job is taken for a pass.
  gate:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      ASSENT_TOKEN: ${{ github.event_name == 'push' && secrets.ASSENT_RELEASE_TOKEN || secrets.ASSENT_CHECK_TOKEN }}
    outputs:
      outcome: ${{ steps.gate.outputs.outcome }}
    steps:
      - name: Refuse a fork
        if: ${{ github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository }}
        run: |
          echo "A fork gets no token, so it cannot be checked. A maintainer can open a pull request with its commits from a branch here."
          exit 1
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }} # the head, which gets the status
          fetch-depth: 0 # the base, the authors, and the last release to compare with
      - uses: actions/download-artifact@v3
        with:
          name: built
          path: built
      - name: Install assent
        run: |
          cd "$(mktemp -d "$RUNNER_TEMP/assent.XXXXXX")"
          curl --fail --silent --show-error --location --output assent.tar.gz "$DOWNLOAD"
          test -z "$DOWNLOAD_SHA256" || echo "$DOWNLOAD_SHA256  assent.tar.gz" | sha256sum --check
          tar -xzf assent.tar.gz --strip-components=1
          pwd >> "$GITHUB_PATH"
      - name: Post the test run
        run: assent evidence add built/run.zip
      # Where Assent posts the status, that holds the merge and turns by itself, so a hold does not fail the job.
      - name: Check the branch
        if: ${{ github.event_name != 'push' }}
        run: assent check || (grep -qx outcome=held "$GITHUB_OUTPUT" && grep -qx status_posted=true "$GITHUB_OUTPUT")
      # If a newer commit was released first, this run has nothing to deploy, and that is no failure.
      - name: Ask for the release
        id: gate
        if: ${{ github.event_name == 'push' }}
        run: |
          sum=$(sha256sum built/shop.tar.gz)
          assent gate --environment production --artifact "shop=sha256:${sum%% *}" --wait 30m ||
            grep -qx outcome=superseded "$GITHUB_OUTPUT"

  # One deploy runs at a time. Each asks again when its turn comes, so an older one never follows a newer.
  deploy:
    needs: gate
    if: ${{ needs.gate.outputs.outcome == 'admitted' }}
    runs-on: ubuntu-latest
    concurrency: production # if your version ignores this, give the job a runner that takes one at a time
    env:
      ASSENT_TOKEN: ${{ secrets.ASSENT_RELEASE_TOKEN }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v3
        with:
          name: built
          path: built
      - name: Install assent
        run: |
          cd "$(mktemp -d "$RUNNER_TEMP/assent.XXXXXX")"
          curl --fail --silent --show-error --location --output assent.tar.gz "$DOWNLOAD"
          test -z "$DOWNLOAD_SHA256" || echo "$DOWNLOAD_SHA256  assent.tar.gz" | sha256sum --check
          tar -xzf assent.tar.gz --strip-components=1
          pwd >> "$GITHUB_PATH"
      - name: Deploy, if it is still the release
        run: |
          sum=$(sha256sum built/shop.tar.gz)
          assent deploy --environment production --artifact "shop=sha256:${sum%% *}" -- ./deploy built/shop.tar.gz ||
            grep -qx outcome=superseded "$GITHUB_OUTPUT"
