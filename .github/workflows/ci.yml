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
  linux:
    runs-on: ubuntu-latest
    # The tests need Chromium and Firefox as plain packages, which Ubuntu no longer has.
    container:
      image: rust:1-bookworm
      options: --init --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: clicker-linux
          path: target/*.deb

  others:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test
      - run: scripts/build
      - run: tar -C target/release -czf clicker.tar.gz clicker${{ runner.os == 'Windows' && '.exe' || '' }} clicker-inspect${{ runner.os == 'Windows' && '.exe' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: clicker-${{ matrix.system }}
          path: clicker.tar.gz
