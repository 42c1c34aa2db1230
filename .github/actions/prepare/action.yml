name: Prepare
description: Lets git read the checkout inside a container, and keeps what ./x installs under the home

runs:
  using: composite
  steps:
    - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      shell: bash
    - uses: actions/cache@v6
      with:
        key: tools-${{ github.job }}-${{ hashFiles('pins.toml', 'Cargo.lock') }}
        restore-keys: tools-
        path: |
          ~/.cache/ferric
          ~/.cargo
          ~/.rustup
