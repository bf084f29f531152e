# Put zuul.d and playbooks in a config-project, where a change under review cannot
# edit the jobs that hold the secret. docs/ci.md says what to fill in.
- secret:
    name: hotc-cloud
    # Each key becomes an environment variable. Replace each value with
    # the output of `zuul-client encrypt`.
    data:
      OS_AUTH_URL: https://keystone.example.org/v3
      OS_APPLICATION_CREDENTIAL_ID: to be encrypted
      OS_APPLICATION_CREDENTIAL_SECRET: to be encrypted
      HOTC_STATE_KEY: to be encrypted
      DB_PASSWORD: to be encrypted

- semaphore:
    name: hotc-apply

- job:
    name: hotc
    abstract: true
    protected: true
    allowed-projects: [example/shop]
    roles:
      - zuul: zuul/zuul-jobs
    vars:
      hotc_url: https://files.example.org/hotc
      hotc_sha256: the checksum of that file
      hotc_zuul_api: https://zuul.example.org/api/tenant/{{ zuul.tenant }}
      hotc_stack: shop
      hotc_backend: openstack

- job:
    name: hotc-plan
    parent: hotc
    description: Check the project, and keep the stack's plan as an artifact.
    final: true
    run: playbooks/hotc/plan.yaml

- job:
    name: hotc-preview
    parent: hotc
    description: Show what the plan would change, and keep that as an artifact.
    final: true
    # A template can make a preview print the secrets that it is given, so only an
    # approved change gets one. If you trust all who can upload a change, remove
    # this line and add the job to `check`.
    post-review: true
    dependencies: [hotc-plan]
    run: playbooks/hotc/run.yaml
    secrets:
      - {name: hotc_secrets, secret: hotc-cloud}
    vars:
      hotc_command: [preview, --format, markdown, --save, preview.json]
      hotc_artifacts: [plan]
      hotc_plan_pipeline: "{{ zuul.pipeline }}"

- job:
    name: hotc-apply
    parent: hotc
    description: Apply what the gate previewed, from a plan of exactly what was merged.
    final: true
    post-review: true
    semaphores: [hotc-apply]
    run: playbooks/hotc/run.yaml
    secrets:
      - {name: hotc_secrets, secret: hotc-cloud}
    vars:
      hotc_command: [apply, --reviewed, preview.json, --yes]
      hotc_artifacts: [plan, preview]
      hotc_plan_pipeline: gate

- project:
    name: example/shop
    check:
      jobs: [hotc-plan]
    gate:
      jobs: [hotc-plan, hotc-preview]
    promote:
      jobs: [hotc-apply]
