name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # Pinned, so that a new release's lints cannot fail a commit that passed.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: bash .ci/run
        env:
          RUSTUP_TOOLCHAIN: 1.95.0

  # The README's command, on the other platforms and a later Python.
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: sh .ci/test
        shell: bash
      - if: runner.os == 'Windows'
        run: |
          .venv/Scripts/python -m pip install --quiet "$(echo .venv/wheel/*.whl)[data]"
          .venv/Scripts/python -m pytest -m windows
        shell: bash
