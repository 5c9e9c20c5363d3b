# Fails when the newest version of a host no longer does what probe/recordings says.
name: Probe
on:
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:
permissions:
  contents: read
concurrency: probe
jobs:
  probe:
    name: ${{ matrix.host }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { host: claude, package: '@anthropic-ai/claude-code' }
          - { host: codex, package: '@openai/codex' }
          - { host: gemini, package: '@google/gemini-cli' }
          - { host: copilot, package: '@github/copilot' }
          - { host: opencode, package: opencode-ai }
    env:
      HOST: ${{ matrix.host }}
      PACKAGE: ${{ matrix.package }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          package-manager-cache: false
      - name: Install the newest version
        run: |
          npm install --prefix "$RUNNER_TEMP/hosts" --ignore-scripts "$PACKAGE@latest"
          npm list --prefix "$RUNNER_TEMP/hosts"
      # Ubuntu lets only root make the network namespace that cuts the host off.
      - name: Compare it with the recordings
        run: sudo "$(command -v node)" probe/probe.js "$RUNNER_TEMP/hosts" --host "$HOST"
