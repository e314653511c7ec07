name: Test and publish

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  # Each release of Rust brings new lints, and moves the size of the wasm, which the tests hold.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rustfmt,clippy
      # With micromamba, ./dev fetches Trunk and mdBook instead of compiling them.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/hoplab
          key: tools-${{ runner.os }}-${{ hashFiles('scripts/tools.sh', 'Cargo.toml') }}
      # The last stage leaves the release site in dist/, so what is published is what was tested.
      - run: ./dev test
        env:
          # The runner's chromedriver matches its Chrome.
          CHROMIUM: google-chrome
      - uses: actions/upload-pages-artifact@v4
        if: github.ref == 'refs/heads/main'
        with:
          path: dist
      - run: scripts/package.sh npm
        if: github.ref_type == 'tag'
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: package-npm
          path: target/packages/

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  command-line:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # With musl, one file runs on every distribution.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y musl-tools
          echo CC=musl-gcc >> "$GITHUB_ENV"
      - run: scripts/package.sh command-line "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.target }}
          path: target/packages/

  release:
    needs: [test, command-line]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: package-*
          merge-multiple: true
      - run: sha256sum hoplab-* > SHA256SUMS
      # A release that was made on GitHub's page pushed this tag, and is there already.
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" hoplab-* SHA256SUMS --clobber
