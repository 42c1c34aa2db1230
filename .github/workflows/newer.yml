# Debian's later suite changes by itself, so this also runs by the calendar.
name: Newer tools

on:
  push:
    branches: [main]
    paths: [tests/newer, tests/rig/**, release/**, flake.*]
  schedule:
    - cron: 23 4 * * 1
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newer:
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
      - run: ./x newer
      # They would crowd everything else out of GitHub's cache.
      - run: rm -rf ~/.cache/ferric/newer-*
