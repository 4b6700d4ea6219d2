name: Release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { system: linux-aarch64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: macos-aarch64, runner: macos-15, target: aarch64-apple-darwin }
          - { system: macos-x86_64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { system: windows-x86_64, runner: windows-2025, target: x86_64-pc-windows-gnu }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - run: rustup update stable && rustup target add ${{ matrix.target }}
      # The tests of whole programs use Linux's own tools, so other systems run the crates' tests.
      - if: runner.os == 'Linux'
        run: cargo test --locked
      - if: runner.os != 'Linux'
        run: cargo test --locked --workspace --exclude ttt-tests
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - run: .ci/release build ${{ matrix.system }}
      - run: .ci/release try ${{ matrix.system }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: target/dist/programs

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: target/dist/programs
          merge-multiple: true
      - run: .ci/release pack
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes target/dist/ttt-lab-*
        env:
          GH_TOKEN: ${{ github.token }}
