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
    timeout-minutes: 30
    strategy:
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

  # The whole suite needs Linux programs, so elsewhere this builds, runs the portable tests and installs a skill.
  others:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20.19.0
      - run: npm run example
      - run: npx vitest run test/skill/manifest.test.ts test/shell

  from-git:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: |
          mkdir "$RUNNER_TEMP/user" && cd "$RUNNER_TEMP/user"
          npm install "git+file://$GITHUB_WORKSPACE"
          npx skillmoat add "$GITHUB_WORKSPACE/examples/release-notes" -y
          npx skillmoat check
