# cibuildwheel's settings are in pyproject.toml. Nothing is published: the files are kept as artifacts of the run.
name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        # Linux x86-64 and arm64, macOS on Apple silicon, and Windows x86-64.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install "cibuildwheel>=3.2"
      - run: python -m cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist/*.whl

  # The sdist, a git URL, PyInstaller, and every extra with no network.
  trials:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: sudo apt-get update && sudo apt-get install --yes strace
      # Ubuntu's default keeps ordinary users from making the namespaces that the offline trial runs in.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: python -m pip install auditwheel build patchelf
      - run: python -m wheels.release
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz
