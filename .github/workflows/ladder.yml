# The full ladder, in shards. Its result is the artifact `ladder`: strength.json and games.pgn.
name: Ladder

on:
  workflow_dispatch:
  workflow_call:
    inputs:
      figures-are-current:
        description: The caller has checked doc/figures.json, so its hash names this ladder
        type: boolean
        default: false
  # GitHub drops a cache that is not read for a week. This reads it, and plays nothing.
  schedule:
    - cron: 41 3 * * 1,4

permissions:
  contents: read

jobs:
  # In the container that saves the cache, since a cache is found only with the same compressor.
  cached:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    outputs:
      hit: ${{ steps.cache.outputs.cache-hit }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The hash of a missing file is empty, and would name every ladder alike.
      - run: ls doc/figures.json
      - id: cache
        if: inputs.figures-are-current || github.event_name == 'schedule'
        uses: actions/cache/restore@v6
        with:
          key: ladder-${{ hashFiles('doc/figures.json') }}
          path: target/merged
      - if: inputs.figures-are-current && steps.cache.outputs.cache-hit == 'true'
        uses: actions/upload-artifact@v7
        with:
          name: ladder
          path: target/merged
          if-no-files-found: error

  shard:
    needs: cached
    if: needs.cached.outputs.hit != 'true' && github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: 8
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - run: ./x ladder --full --shard "$SHARD/$SHARDS" --journal "target/shards/$SHARD.jsonl"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: target/shards/*.jsonl
          if-no-files-found: error

  merge:
    needs: shard
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: target/shards
          merge-multiple: true
      - run: ./x merge target/shards/*.jsonl --report target/merged/strength.json --pgn target/merged/games.pgn
      - uses: actions/upload-artifact@v7
        with:
          name: ladder
          path: target/merged
          if-no-files-found: error
      - if: inputs.figures-are-current
        uses: actions/cache/save@v6
        with:
          key: ladder-${{ hashFiles('doc/figures.json') }}
          path: target/merged
