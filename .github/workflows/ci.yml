name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-latest
            # The tests need Chromium and Firefox as plain packages, which Ubuntu no longer has.
            image: rust:1-bookworm
            package: target/*.deb
          - system: macos-latest
            package: target/release/bundle/dmg/*.dmg
          - system: windows-latest
            package: target/release/bundle/nsis/*.exe
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    # With no image, the job runs on the machine itself.
    container:
      image: ${{ matrix.image }}
      options: --init --shm-size 2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: runner.os != 'Linux'
        run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test
      - run: scripts/package
      - run: target/release/clicker --version
      - uses: actions/upload-artifact@v4
        with:
          name: clicker-${{ runner.os }}
          path: ${{ matrix.package }}
          if-no-files-found: error
