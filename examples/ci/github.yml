# Save as .github/workflows/hotc.yml. docs/ci.md lists the variables and secrets.
name: hotc

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]

permissions:
  contents: read

# One run of a branch at a time, so that merges are applied in order.
concurrency:
  group: hotc-${{ github.ref }}

defaults:
  run:
    shell: bash # with pipefail

env:
  STACK: shop
  BACKEND: openstack
  HOTC_URL: ${{ vars.HOTC_URL }}
  HOTC_SHA256: ${{ vars.HOTC_SHA256 }}

jobs:
  plan:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - &install
        name: Install hotc
        run: |
          curl -fsSL --create-dirs -o "$RUNNER_TEMP/bin/hotc" "$HOTC_URL"
          echo "$HOTC_SHA256  $RUNNER_TEMP/bin/hotc" | sha256sum --check --quiet
          chmod +x "$RUNNER_TEMP/bin/hotc"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - &checkout
        uses: actions/checkout@v5
        with: {persist-credentials: false}
      - run: hotc build --format github
      - run: hotc build --stack "$STACK" --backend "$BACKEND" -o plan.json
      - uses: actions/upload-artifact@v5
        with: {name: plan, path: plan.json, if-no-files-found: error}

  preview:
    needs: plan
    runs-on: ubuntu-latest
    environment: preview
    permissions: {pull-requests: write}
    steps:
      - *install
      - uses: actions/download-artifact@v6
        with: {name: plan}
      - name: Preview
        env: &cloud
          OS_AUTH_URL: ${{ vars.OS_AUTH_URL }}
          OS_APPLICATION_CREDENTIAL_ID: ${{ secrets.OS_APPLICATION_CREDENTIAL_ID }}
          OS_APPLICATION_CREDENTIAL_SECRET: ${{ secrets.OS_APPLICATION_CREDENTIAL_SECRET }}
          HOTC_STATE_KEY: ${{ secrets.HOTC_STATE_KEY }}
          DB_PASSWORD: ${{ secrets.DB_PASSWORD }}
        run: |
          hotc preview --stack "$STACK" --backend "$BACKEND" --parameter-env db_password=DB_PASSWORD \
            --format markdown --save preview.json plan.json | tee preview.md >>"$GITHUB_STEP_SUMMARY"
      - &keep
        uses: actions/upload-artifact@v5
        with:
          name: reviewed
          path: |
            plan.json
            preview.json
          if-no-files-found: error
          overwrite: true
      - name: Show the preview on the pull request, also one that failed
        if: ${{ !cancelled() }}
        env:
          TOKEN: ${{ github.token }}
          REQUEST: ${{ github.event.number }}
        run: |
          jq -Rs '{body: .}' preview.md >comment.json
          printf 'Authorization: Bearer %s' "$TOKEN" |
            curl -fsS -o /dev/null -H @- --json @comment.json "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$REQUEST/comments"

  # An artifact belongs to its run, so the run of the merge must look for the pull request's.
  fetch:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions: {actions: read, contents: read, pull-requests: read}
    steps:
      - *install
      - *checkout
      - id: find
        name: Find the run that previewed this change
        env:
          TOKEN: ${{ github.token }}
        run: |
          api() { printf 'Authorization: Bearer %s' "$TOKEN" | curl -fsS -H @- "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1"; }
          head=$(api "commits/$GITHUB_SHA/pulls" | jq -r 'map(select(.merged_at))[0].head.sha // error("this commit is from no pull request")')
          run=$(api "actions/workflows/hotc.yml/runs?event=pull_request&status=success&head_sha=$head" |
            jq -r '.workflow_runs[0].id // error("the pull request has no successful preview")')
          echo "run=$run" >>"$GITHUB_OUTPUT"
      - uses: actions/download-artifact@v6
        with:
          name: reviewed
          run-id: ${{ steps.find.outputs.run }}
          github-token: ${{ github.token }}
      - name: Refuse a plan that is not that of the merged files
        run: |
          hotc build --stack "$STACK" --backend "$BACKEND" -o merged.json
          cmp plan.json merged.json
      - *keep

  apply:
    needs: fetch
    runs-on: ubuntu-latest
    environment: production
    steps:
      - *install
      - uses: actions/download-artifact@v6
        with: {name: reviewed}
      - name: Apply
        env: *cloud
        # With exec, the signal of a cancelled job reaches hotc, which saves its state.
        run: exec hotc apply --stack "$STACK" --backend "$BACKEND" --parameter-env db_password=DB_PASSWORD --reviewed preview.json --yes plan.json
