# Deploys a published release's ferric-site.zip. In the repository's settings, the source of Pages
# must be GitHub Actions.
name: Pages

on:
  release:
    types: [published]
  workflow_dispatch:
    inputs:
      tag:
        description: The tag of a published release, such as v1.2.0
        required: true

permissions:
  contents: read

env:
  GH_REPO: ${{ github.repository }}
  GH_TOKEN: ${{ github.token }}
  TAG: ${{ inputs.tag || github.event.release.tag_name }}

jobs:
  # A release's run is on its tag, and by default only the default branch may deploy.
  restart:
    if: github.event_name == 'release'
    runs-on: ubuntu-24.04
    permissions:
      actions: write
      contents: read
    steps:
      - run: gh workflow run pages.yml --raw-field "tag=$TAG"

  deploy:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - name: Fetch, check and unpack the site
        run: |
          gh release download --pattern ferric-site.zip --pattern SHA256SUMS -- "$TAG"
          sha256sum --check --ignore-missing SHA256SUMS
          unzip -q ferric-site.zip -d site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
