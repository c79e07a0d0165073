# A tag such as v0.2.0 gives a draft release with a binary for each system. Started by hand, it
# only builds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs the glibc that built it or a newer one. This image has 2.28, and stays
          # on offer when GitHub retires a runner.
          - { runner: ubuntu-24.04, system: linux-x86_64, container: "almalinux:8" }
          - { runner: ubuntu-24.04-arm, system: linux-arm64, container: "almalinux:8" }
          - { runner: macos-15, system: macos-arm64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
          # Linked statically, so that it starts without the Visual C++ runtime.
          - { runner: windows-2025, system: windows-x86_64, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      NAME: tabane-${{ matrix.system }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - name: Install what a runner has and the container lacks
        if: matrix.container
        run: |
          dnf install --assumeyes gcc gcc-c++ git-core gzip make tar
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs |
            sh -s -- -y --default-toolchain none --no-modify-path
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build, try and pack
        run: |
          rustup toolchain install 1.95 --profile minimal
          RUSTUP_TOOLCHAIN=1.95 deploy/release-archive ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: target/archives/*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tabane-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes tabane-* SHA256SUMS
