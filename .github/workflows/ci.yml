name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    timeout-minutes: 90
    steps:
      # Without git, the checkout would be a plain copy.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - run: .ci/run

  # The Windows and ARM Linux zips, cross-built and run under Wine and qemu.
  hosts:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - run: ./x hosts

  native:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .github/scripts/host-zip
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: bench-${{ matrix.system }}
          path: target/bench
          if-no-files-found: error

  same-bench:
    needs: native
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: bench-*
          merge-multiple: true
      - name: Every system searched the nodes that Linux did
        run: diff --from-file=ferric-x86_64-unknown-linux-gnu ferric-*

  container:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: docker build -t ferric -f release/Containerfile .
      - run: docker run --rm --user "$(id -u):$(id -g)" -v "$PWD:/ferric" ferric dist
      - name: Every tool was the pinned one
        run: jq -e '.unpinned == []' dist/manifest.json
