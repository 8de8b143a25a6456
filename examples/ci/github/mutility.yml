# Gates pull requests. Copy this file and mutility-comment.yml to .github/workflows/, and fill in `env`.
#
# This workflow runs the code of pull requests, so it has no secret and a token that can only read.
name: Mutation testing

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# An archive from `release/archive`. These are no repository variables, since pull requests from forks do not get those.
env:
  MUTILITY_URL: https://example.com/mutility-0.1.0-linux-x86_64.tar.gz
  MUTILITY_SHA256: the checksum of that archive

jobs:
  mutility:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The ranking reads the whole history, and the diff needs its base.
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
          cache: maven

      - name: Install mutility
        run: |
          cd "$RUNNER_TEMP"
          curl --silent --show-error --fail --location --output mutility.tar.gz "$MUTILITY_URL"
          sha256sum --check <<<"$MUTILITY_SHA256  mutility.tar.gz"
          tar -xzf mutility.tar.gz --strip-components=1
          echo "$PWD/bin" >>"$GITHUB_PATH"

      - name: Restore the verdicts of the default branch
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/verdicts
          key: mutility-verdicts-${{ github.sha }}
          restore-keys: mutility-verdicts-

      - name: Add to the verdicts
        if: github.event_name == 'push'
        run: |
          mutility run --budget 20m --store "$RUNNER_TEMP/verdicts"

      # Whoever writes verdicts can forge them, so pull requests only read them.
      - if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/verdicts
          key: mutility-verdicts-${{ github.sha }}

      - name: Judge the pull request
        if: github.event_name == 'pull_request'
        run: |
          flags=(--diff "origin/$GITHUB_BASE_REF" --store "$RUNNER_TEMP/verdicts")
          gate=0
          mutility run "${flags[@]}" --budget 10m --max-survivors 0 || gate=$?
          # Code 1 is a failed gate, which still gets its comment.
          if ((gate > 1)); then exit "$gate"; fi
          mutility suggest "${flags[@]}" --budget 1m || echo "The comment will have no suggested tests."
          mkdir -p "$RUNNER_TEMP/report"
          mutility report --format github --format "html=$RUNNER_TEMP/report/report.html" \
            --format "markdown=$RUNNER_TEMP/report/comment.md" --format "markdown=$GITHUB_STEP_SUMMARY"
          exit "$gate"

      - if: github.event_name == 'pull_request' && !cancelled()
        uses: actions/upload-artifact@v4
        with:
          name: mutility
          path: ${{ runner.temp }}/report
          if-no-files-found: ignore
          overwrite: true
