name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.head_ref || github.sha }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the base commit's metrics come from git
      - uses: mamba-org/setup-micromamba@v3
      - name: Lint, test, and put the metrics diff in the job summary
        run: .ci/run
        env:
          # Where there is no earlier commit to name, the script finds one.
          BASE: ${{ github.event.pull_request.base.sha || (!github.event.created && !github.event.forced && github.event.before) || '' }}
