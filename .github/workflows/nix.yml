name: Nix

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: cachix/install-nix-action@v31
      - run: nix flake check --no-update-lock-file --keep-going --print-build-logs
      - run: nix run . -- bench

  linux:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: test
            command: nix develop --command .ci/run
          - name: crosscheck
            command: nix develop .#llvm-mos --command ./x crosscheck
          - name: dist
            command: nix build --print-build-logs .#dist
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: cachix/install-nix-action@v31
      # Chromium's sandbox needs a user namespace, which Ubuntu denies to programs from Nix.
      - if: matrix.name == 'test'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ${{ matrix.command }}
