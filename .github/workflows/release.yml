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
          # The oldest Ubuntu on offer, since a binary needs the glibc that built it or a newer one.
          - { runner: ubuntu-22.04, system: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, system: linux-arm64 }
          - { runner: macos-15, system: macos-arm64 }
          - { runner: macos-15-intel, system: macos-x86_64 }
          # Linked statically, so that it starts without the Visual C++ runtime.
          - { runner: windows-2025, system: windows-x86_64, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      NAME: tabane-${{ matrix.system }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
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
