# Cuts and publishes the head of the branch that it is started on. It needs the secret FERRIC_KEY
# (the text of a minisign secret key) and, if that has a password, FERRIC_KEY_PASSWORD.
name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: As given to ./x prepare, such as 1.2.0
        required: true

concurrency: release

permissions:
  contents: read

env:
  VERSION: ${{ inputs.version }}

jobs:
  dry-run:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    steps:
      # Publishing needs the commit on a pushed branch. Only the tag is then left to push.
      - if: github.ref_type != 'branch'
        run: echo "::error::Start this workflow on a branch, not on a tag" && exit 1
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          # The last release's tag holds the figures to compare with.
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/prepare
      - run: .github/scripts/cut --dry-run
        env:
          KEY: ${{ secrets.FERRIC_KEY }}
          FERRIC_KEY_PASSWORD: ${{ secrets.FERRIC_KEY_PASSWORD }}

  ladder:
    needs: dry-run
    uses: ./.github/workflows/ladder.yml
    with:
      figures-are-current: true

  # `./x release` builds the other zips itself.
  macos:
    needs: dry-run
    strategy:
      matrix:
        system: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .github/scripts/host-zip
      - uses: actions/upload-artifact@v7
        with:
          name: host-${{ matrix.system }}
          path: target/zips/*.zip
          if-no-files-found: error

  release:
    needs: [ladder, macos]
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: ./.github/actions/prepare
      - uses: actions/download-artifact@v8
        with:
          name: ladder
          path: target/merged
      - uses: actions/download-artifact@v8
        with:
          pattern: host-*
          path: target/zips
          merge-multiple: true
      - name: Cut
        env:
          KEY: ${{ secrets.FERRIC_KEY }}
          FERRIC_KEY_PASSWORD: ${{ secrets.FERRIC_KEY_PASSWORD }}
        run: |
          zips=(target/zips/*.zip)
          .github/scripts/cut --ladder-from target/merged "${zips[@]/#/--include=}"
      # Signatures differ from run to run, so these are the files to finish a failed upload with.
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist
          overwrite: true
      - name: Publish
        env:
          FERRIC_TOKEN: ${{ github.token }}
        run: |
          git push origin "refs/tags/v${VERSION#v}"
          ./x publish --to "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"

  # A job of its own, so that nothing that the build runs can sign as this workflow.
  attest:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      attestations: write
      contents: read
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - uses: actions/attest@v4
        with:
          subject-path: dist/*

  # A release made with this workflow's token starts no other workflow, but a dispatch does.
  site:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      actions: write
      contents: read
    steps:
      - run: gh workflow run pages.yml --raw-field "tag=v${VERSION#v}"
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
