# Save as .github/workflows/release.yml. The grants that it needs are in docs/pipelines.md.
name: Release
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  ASSENT_URL: https://assent.example.com
  ASSENT_PROJECT: shop
  # Where you keep your build of the assent command, and its SHA-256.
  DOWNLOAD: https://downloads.example.com/assent-linux-amd64
  DOWNLOAD_SHA256: replace-with-its-checksum

jobs:
  # This job runs the change's own code, so it gets no token.
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
      - &install
        name: Install assent
        run: |
          mkdir "$RUNNER_TEMP/bin"
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/bin/assent" "$DOWNLOAD"
          echo "$DOWNLOAD_SHA256  $RUNNER_TEMP/bin/assent" | sha256sum --check
          chmod +x "$RUNNER_TEMP/bin/assent"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - run: assent test --output run.zip -- make test
      - run: make shop.tar.gz
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: built
          path: |
            run.zip
            shop.tar.gz

  # This one runs also when tests fail, but not for a fork, which gets no token.
  gate:
    needs: test
    if: ${{ !cancelled() && !github.event.pull_request.head.repo.fork }}
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          fetch-depth: 0 # the authors, and the last release to compare with
      - uses: actions/download-artifact@v5
        with:
          name: built
          path: built
      - *install
      - name: Post the test run
        run: assent evidence add built/run.zip
      - name: Show what would hold the release
        if: ${{ github.event_name == 'pull_request' }}
        run: assent gate --environment production --dry-run || test $? -eq 3
      - name: Ask for the release
        if: ${{ github.event_name == 'push' }}
        run: |
          sum=$(sha256sum built/shop.tar.gz)
          assent gate --environment production --artifact "shop=sha256:${sum%% *}" --wait 30m

  deploy:
    needs: [test, gate]
    if: ${{ github.event_name == 'push' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: built
          path: built
      - run: ./deploy built/shop.tar.gz
