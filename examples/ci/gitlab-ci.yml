# Save as .gitlab-ci.yml. docs/ci.md lists the variables to set.
variables:
  STACK: shop
  BACKEND: openstack
  MERGE_REQUEST_REF: head # or merge, with merged results pipelines

default:
  image: debian:stable-slim
  before_script:
    - command -v curl && command -v jq || { apt-get -q update && apt-get install -qy ca-certificates curl jq; }
    - bin=$(mktemp -d) && export PATH="$bin:$PATH"
    - curl -fsSL -o "$bin/hotc" "$HOTC_URL"
    - echo "$HOTC_SHA256  $bin/hotc" | sha256sum --check --quiet
    - chmod +x "$bin/hotc"

plan:
  stage: build
  rules: &merge-request
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - hotc build
    - hotc build --stack "$STACK" --backend "$BACKEND" -o plan.json
  artifacts:
    paths: [plan.json]
    expire_in: 30 days

preview:
  stage: test
  rules: *merge-request
  needs: [plan]
  environment: {name: preview, action: prepare}
  variables: {GIT_STRATEGY: none}
  script:
    - |
      hotc preview --stack "$STACK" --backend "$BACKEND" --parameter-env db_password=DB_PASSWORD \
        --format markdown --save preview.json plan.json >preview.md || failed=yes
    # Show it on the merge request, also one that failed.
    - |
      jq -Rs '{body: .}' preview.md >comment.json
      printf 'PRIVATE-TOKEN: %s' "$COMMENT_TOKEN" |
        curl -fsS -o /dev/null -H @- --json @comment.json "$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
    - test -z "$failed"
  artifacts: &reviewed
    paths: [plan.json, preview.json]
    expire_in: 30 days

# An artifact belongs to its pipeline, so that of the merge must ask the API for it.
# The answer is from the merge request's latest pipeline that succeeded, preview and all.
fetch:
  stage: build
  rules: &merged
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      api() { printf 'PRIVATE-TOKEN: %s' "$READ_API_TOKEN" | curl -fsS -H @- "$CI_API_V4_URL/projects/$CI_PROJECT_ID/$1"; }
    - api "repository/commits/$CI_COMMIT_SHA/merge_requests" >requests.json
    - request=$(jq -r 'map(select(.state == "merged"))[0].iid // error("this commit is from no merge request")' requests.json)
    - |
      for file in plan.json preview.json; do
        api "jobs/artifacts/refs%2Fmerge-requests%2F$request%2F$MERGE_REQUEST_REF/raw/$file?job=preview" >"$file"
      done
    # Refuse a plan that is not that of the merged files.
    - hotc build --stack "$STACK" --backend "$BACKEND" -o merged.json
    - cmp plan.json merged.json
  artifacts: *reviewed

apply:
  stage: deploy
  rules: *merged
  needs: [fetch]
  environment: production
  resource_group: production
  variables: {GIT_STRATEGY: none}
  script:
    - hotc apply --stack "$STACK" --backend "$BACKEND" --parameter-env db_password=DB_PASSWORD --reviewed preview.json --yes plan.json
