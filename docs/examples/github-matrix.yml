# Runs only the checks that a change needs. The grants are those of github-actions.yml.
name: Checks
on:
  push:
    branches: [main]

permissions:
  contents: read

env:
  ASSENT_URL: https://assent.example.com
  ASSENT_PROJECT: shop

jobs:
  plan:
    runs-on: [self-hosted] # has the assent command; github-actions.yml shows how to install it
    permissions:
      contents: read
      id-token: write
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - id: plan
        run: |
          matrix=$(assent plan --environment production --json)
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  # This job runs the change's own code, so it gets no token. GitHub refuses an empty matrix.
  test:
    needs: plan
    if: ${{ fromJSON(needs.plan.outputs.matrix).include[0] }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
      - run: ./run-check "$CHECK" "$VARIANT" # yours; writes junit.xml
        env:
          CHECK: ${{ matrix.name }}
          VARIANT: ${{ matrix.variant }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: run-${{ strategy.job-index }}
          path: junit.xml

  post:
    needs: [plan, test]
    if: ${{ !cancelled() && needs.test.result != 'skipped' }}
    runs-on: [self-hosted]
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v5
        with:
          name: run-${{ strategy.job-index }}
          path: built
      - run: assent evidence add built/junit.xml --check "$CHECK" ${VARIANT:+--variant "$VARIANT"}
        env:
          CHECK: ${{ matrix.name }}
          VARIANT: ${{ matrix.variant }}

  gate:
    needs: post
    if: ${{ !cancelled() }}
    runs-on: [self-hosted]
    timeout-minutes: 40
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: assent gate --environment production --wait 30m
