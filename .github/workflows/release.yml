# Publishes the packages when a tag such as v0.2.0 is pushed.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  publish:
    runs-on: ubuntu-24.04 # it comes with conda and gh
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Make the packages and run the checks for a release
        run: |
          sudo apt-get update
          scripts/check-release
      - name: Check that the tag is the program's version
        run: test "$(build-package/corella --version)" = "corella ${GITHUB_REF_NAME#v}"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        working-directory: build-package
        run: gh release create "$GITHUB_REF_NAME" --generate-notes ./*.tar.gz ./*.deb ./*.zip SHA256SUMS
