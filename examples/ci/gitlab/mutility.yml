# Gates merge requests. Include this file in your .gitlab-ci.yml, and fill in the two variables.
# The comment is posted by mutility-comment.yml.
#
# These jobs run the code of merge requests, so they need no secret.

.mutility:
  image: maven:3-eclipse-temurin-21
  needs: []
  variables:
    # An archive from `release/archive`. These are no project variables, since pipelines of forks do not get those.
    MUTILITY_URL: https://example.com/mutility-0.1.0-linux-x86_64.tar.gz
    MUTILITY_SHA256: the checksum of that archive
    # The ranking reads the whole history, and the diff needs its base.
    GIT_DEPTH: "0"
  before_script:
    - |
      tools=$(mktemp -d)
      curl --silent --show-error --fail --location --output "$tools/mutility.tar.gz" "$MUTILITY_URL"
      sha256sum --check <<<"$MUTILITY_SHA256  $tools/mutility.tar.gz"
      tar -xzf "$tools/mutility.tar.gz" -C "$tools" --strip-components=1
      PATH=$tools/bin:$PATH

      # The verdicts are an artifact of the default branch. GitLab keeps that branch's caches from merge requests, and
      # whoever can write a cache can forge verdicts.
      project=${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}
      if curl --silent --fail --location --output "$tools/verdicts.tar" --get --data job=mutility-verdicts \
        --data "job_token=$CI_JOB_TOKEN" "$CI_API_V4_URL/projects/$project/jobs/artifacts/$CI_DEFAULT_BRANCH/raw/verdicts.tar"; then
        tar -xf "$tools/verdicts.tar" -C "$tools"
      else
        echo "The default branch has no verdicts that this job can read, so it starts without any."
      fi

mutility:
  extends: .mutility
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      # Only a pipeline of merged results has the first of these.
      flags=(--diff "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" --store "$tools/verdicts")
      gate=0
      mutility run "${flags[@]}" --budget 10m --max-survivors 0 || gate=$?
      # Code 1 is a failed gate, which still gets its comment.
      if ((gate > 1)); then exit "$gate"; fi
      mutility suggest "${flags[@]}" --budget 1m || echo "The comment will have no suggested tests."
      mkdir -p mutility-report
      mutility report --format markdown=mutility-report/comment.md --format html=mutility-report/report.html \
        --format gitlab=mutility-report/quality.json
      exit "$gate"
  artifacts:
    when: always
    paths: [mutility-report]
    reports:
      codequality: mutility-report/quality.json

mutility-verdicts:
  extends: .mutility
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      mkdir -p "$tools/verdicts"
      mutility run --budget 20m --store "$tools/verdicts"
      tar -cf verdicts.tar -C "$tools" verdicts
  artifacts:
    # GitLab keeps the latest ones for longer.
    expire_in: 1 week
    paths: [verdicts.tar]

# GitLab shows a merge request's Code Quality only against a report of its base. That report is empty, because a merge
# request's report lists only the gaps that it opens, and all other gaps would be shown as fixed.
mutility-quality-base:
  image: debian:stable-slim
  needs: []
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' >quality.json
  artifacts:
    expire_in: never
    reports:
      codequality: quality.json
