name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20.19.0, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      # Ubuntu forbids the user namespaces that the sandbox needs.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # test/platforms.ts lists what these two lack. A test that needs it is skipped, with the reason.
  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20.19.0
      - run: brew install tmux ripgrep fish postgresql@17
      - name: Put PostgreSQL and Chrome on PATH
        run: |
          mkdir "$RUNNER_TEMP/bin"
          printf '#!/bin/sh\nexec "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "$@"\n' > "$RUNNER_TEMP/bin/google-chrome"
          chmod +x "$RUNNER_TEMP/bin/google-chrome"
          printf '%s\n' "$RUNNER_TEMP/bin" "$(brew --prefix postgresql@17)/bin" >> "$GITHUB_PATH"
      # The usual temp folder is too deep for the sockets of tmux and PostgreSQL.
      - run: npm test
        env:
          TMPDIR: /private/tmp

  windows:
    runs-on: windows-latest
    timeout-minutes: 120
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20.19.0
      - run: npm run example
      - run: npm run test:windows
      - run: npm ci --prefix test/programs
        if: ${{ !cancelled() }}
      # A scratch machine reaches the agents by a relative path, so it must be on the checkout's drive.
      - run: npx vitest run
        if: ${{ !cancelled() }}
        env:
          TEMP: ${{ runner.temp }}
          TMP: ${{ runner.temp }}

  # Installs Skillmoat as a user would, outside the checkout, and runs the package's checks on that copy.
  package:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        from: [tarball, git, git-global]
        node: [20.19.0, 24]
        exclude:
          - { os: macos-latest, node: 20.19.0 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update && sudo apt-get install -y tmux bubblewrap socat ripgrep
      - if: runner.os == 'macOS'
        run: brew install tmux ripgrep
      - name: Install from ${{ matrix.from }}
        env:
          FROM: ${{ matrix.from }}
        run: |
          prefix="$RUNNER_TEMP/my tools"
          packages="$prefix/lib/node_modules"
          mkdir "$prefix"
          # A pull request is checked out with no branch.
          git switch --create install
          case "$FROM" in
            tarball) npm pack && npm install --global --ignore-scripts --prefix "$prefix" ./skillmoat-*.tgz ;;
            git) npm install --prefix "$prefix" "git+file://$PWD" && packages="$prefix/node_modules" ;;
            git-global) npm install --global --prefix "$prefix" "git+file://$PWD" ;;
          esac
          chmod -R a-w "$packages"
          echo "INSTALLED_PACKAGE=$packages/skillmoat" >> "$GITHUB_ENV"
      - run: npm ci --ignore-scripts && npm ci --prefix test/programs
      - run: npx vitest run test/package
