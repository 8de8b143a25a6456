# Posts the result of mutility.yml as one comment on each merge request, and keeps that comment up to date.
#
# A job's own token cannot write comments, and a merge request can read any token that its pipeline gets. So make this file
# the .gitlab-ci.yml of a separate, private project, and give that project:
#
# - the variable PROJECT_ID, with the id of the project that is tested;
# - the masked variable TOKEN, with an access token for that project that has the role Reporter and the scope `api`;
# - a pipeline schedule, such as every ten minutes.
#
# It runs no code of a merge request, and takes only the comment's text from the artifacts.

comment:
  image: debian:stable-slim
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  # Two jobs at once could each post a first comment.
  resource_group: comment
  variables:
    GIT_STRATEGY: none
  before_script:
    - apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates curl jq
  script:
    - |
      marker='<!-- mutility -->'
      api() {
        curl --silent --show-error --fail --location --header "Authorization: Bearer $TOKEN" "${@:2}" "$CI_API_V4_URL/$1"
      }
      # Prints each item of a list, from all its pages.
      list() {
        for ((page = 1; ; page++)); do
          api "$1?per_page=100&page=$page" --output page.json || return
          if [[ $(jq length page.json) == 0 ]]; then return; fi
          jq '.[]' page.json
        done
      }
      # Writes the comment of the merge request at $1 into comment.json, if its latest pipeline has made one.
      fetch_comment() {
        local pipeline project job
        pipeline=$(api "$1" | jq --exit-status .head_pipeline) || return
        # The pipeline of a fork is in the fork.
        project=projects/$(jq .project_id <<<"$pipeline")
        job=$(list "$project/pipelines/$(jq .id <<<"$pipeline")/jobs" |
          jq --exit-status --slurp 'first(.[] | select(.name == "mutility" and (.status | IN("success", "failed"))))') || return
        api "$project/jobs/$(jq .id <<<"$job")/artifacts/mutility-report/comment.md" --max-filesize 1M --output text.md || return
        # GitLab takes a line such as /close for a command, so its slash is escaped.
        head --bytes 60000 text.md | tr -d '\0\r' | sed -E 's|^([[:space:]]*)/([[:alpha:]])|\1\\/\2|' >comment.md
        jq --raw-input --slurp --arg marker "$marker" --argjson job "$job" '
          "This is about \($job.commit.id). [Open the HTML report](\($job.web_url)/artifacts/file/mutility-report/report.html)." as $footer
          | {body: "\($marker)\n\(ltrimstr($marker + "\n"))\n\n\($footer)"}' comment.md >comment.json
      }

      me=$(api user | jq .id)
      send=(--header "Content-Type: application/json" --data-binary @comment.json --output /dev/null)
      # These are the 100 that were updated last.
      numbers=$(api "projects/$PROJECT_ID/merge_requests?state=opened&order_by=updated_at&per_page=100" | jq '.[].iid')
      failed=0
      for number in $numbers; do
        request=projects/$PROJECT_ID/merge_requests/$number
        if ! fetch_comment "$request"; then
          echo "Merge request $number has no report that can be read."
          continue
        fi
        list "$request/notes" | jq --slurp --arg marker "$marker" --argjson me "$me" \
          'first(.[] | select(.author.id == $me and (.body | startswith($marker))))' >own.json
        if [[ ! -s own.json ]]; then
          api "$request/notes" "${send[@]}" || failed=1
        elif [[ $(jq .body own.json) != "$(jq .body comment.json)" ]]; then
          api "$request/notes/$(jq .id own.json)" --request PUT "${send[@]}" || failed=1
        fi
      done
      exit "$failed"
