# Publishes the packages when a tag such as v0.3.0 is pushed.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  publish:
    runs-on: ubuntu-24.04
    container: debian:12 # the packages link its libraries, which are the ones that are tested
    timeout-minutes: 120
    steps:
      - name: Install what the other steps start from
        run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates gh git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Make the packages and run the checks for a release
        run: |
          git config --global --add safe.directory "$PWD"
          scripts/check-release
      - name: Check that the tag is the program's version
        run: test "$(build-package/corella --version)" = "corella ${GITHUB_REF_NAME#v}"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        working-directory: build-package
        run: gh release create "$GITHUB_REF_NAME" --generate-notes ./*.tar.gz ./*.deb ./*.zip SHA256SUMS
