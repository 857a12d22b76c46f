name: Bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library as recent as its builder's, hence the oldest Ubuntu that Qt allows.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the X11 libraries and a display
        if: runner.os == 'Linux'
        working-directory: scripts
        run: python -c 'import environment; environment.install_system_packages(["xauth", "xdotool", "xvfb"])'
      - name: Install acpgui and the tools
        run: python -m pip install -c constraints.txt -e . pyinstaller pypdf

      - name: Build
        run: pyinstaller pyinstaller.spec
      - name: Check
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} python scripts/check_bundle.py

      # An artifact would lose the links and the permission to execute.
      - name: Pack
        working-directory: dist
        run: |
          mkdir packed
          case "$RUNNER_OS" in
            Linux) tar -czf "packed/acpgui-linux-$RUNNER_ARCH.tar.gz" acpgui ;;
            Windows) 7z a "packed/acpgui-windows-$RUNNER_ARCH.zip" acpgui ;;
            macOS) ditto -c -k --keepParent acpgui.app "packed/acpgui-macos-$RUNNER_ARCH.zip" ;;
          esac
      - uses: actions/upload-artifact@v6
        with:
          name: acpgui-${{ runner.os }}
          path: dist/packed/
          if-no-files-found: error
