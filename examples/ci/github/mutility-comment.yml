# Posts the result of mutility.yml as one comment, and updates that comment after each push.
#
# GitHub runs this file as it is on the default branch. It checks out nothing and runs no code of the pull request. It takes
# only the comment's text from the artifact, and asks GitHub which pull request the run belongs to.
name: Mutation testing comment

on:
  workflow_run:
    workflows: [Mutation testing]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

# Two runs at once could each post a first comment.
concurrency: mutility-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - name: Post or update the comment
        shell: bash
        env:
          TOKEN: ${{ github.token }}
        run: |
          marker='<!-- mutility -->'
          api() {
            curl --silent --show-error --fail --location --header "Authorization: Bearer $TOKEN" \
              --header "Accept: application/vnd.github+json" "${@:2}" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1"
          }
          event() { jq --raw-output ".workflow_run | $1" "$GITHUB_EVENT_PATH"; }
          run=$(event .id)
          commit=$(event .head_sha)

          # The event names no pull request if that comes from a fork.
          head=$(event '.head_repository.owner.login + ":" + .head_branch')
          number=$(api pulls --get --data state=open --data-urlencode "head=$head" |
            jq --arg commit "$commit" 'first(.[] | select(.head.sha == $commit) | .number)')
          artifact=$(api "actions/runs/$run/artifacts?name=mutility" | jq '[.artifacts[].id] | max // empty')
          if [[ -z $number || -z $artifact ]]; then
            echo "The run left no report, or the pull request has been closed or has newer commits."
            exit
          fi

          api "actions/artifacts/$artifact/zip" --output report.zip
          # A comment has at most 65,536 characters.
          head --bytes 60000 <(unzip -p report.zip comment.md) | tr -d '\0' >text.md
          test -s text.md
          report=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$run/artifacts/$artifact
          jq --raw-input --slurp --arg marker "$marker" --arg footer "This is about $commit. [Download the HTML report]($report)." \
            '{body: "\($marker)\n\(ltrimstr($marker + "\n"))\n\n\($footer)"}' text.md >comment.json

          own=
          for ((page = 1; ; page++)); do
            api "issues/$number/comments?per_page=100&page=$page" --output page.json
            own=$(jq --arg marker "$marker" \
              'first(.[] | select(.user.login == "github-actions[bot]" and (.body | startswith($marker))) | .id)' page.json)
            if [[ -n $own || $(jq length page.json) == 0 ]]; then break; fi
          done
          send=(--header "Content-Type: application/json" --data-binary @comment.json --output /dev/null)
          if [[ -n $own ]]; then
            api "issues/comments/$own" --request PATCH "${send[@]}"
          else
            api "issues/$number/comments" "${send[@]}"
          fi
