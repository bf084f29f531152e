- hosts: all
  gather_facts: false
  tasks:
    - import_tasks: install.yaml

    - name: Download what earlier jobs made of this change and patchset
      include_role:
        name: download-artifact
      vars:
        download_artifact_api: "{{ hotc_zuul_api }}"
        download_artifact_pipeline: "{{ hotc_plan_pipeline }}"
        download_artifact_job: hotc-{{ hotc_artifact }}
        download_artifact_type: hotc_{{ hotc_artifact }}
        download_artifact_directory: "{{ hotc_folder.path }}"
      loop: "{{ hotc_artifacts }}"
      loop_control: {loop_var: hotc_artifact}

    # Ansible puts a task's `environment` on a command line, so secrets travel as files.
    - block:
        - name: Write the secrets
          copy:
            content: "{{ item.value }}"
            dest: "{{ hotc_folder.path }}/{{ item.key }}.secret"
            mode: "0600"
          loop: "{{ hotc_secrets | dict2items }}"
          no_log: true

        - name: Copy the script that reads them
          copy:
            src: with-secrets.sh
            dest: "{{ hotc_folder.path }}/"
            mode: "0755"

        - name: Run hotc
          command:
            argv: "{{ ['./with-secrets.sh', './hotc'] + hotc_command + arguments }}"
            chdir: "{{ hotc_folder.path }}"
          vars:
            arguments: [--stack, "{{ hotc_stack }}", --backend, "{{ hotc_backend }}", --parameter-env, db_password=DB_PASSWORD, plan.json]
          register: hotc_run
          ignore_errors: "{{ hotc_command[0] == 'preview' }}"

        - import_tasks: publish.yaml
          when: hotc_command[0] == 'preview'
      always:
        - name: Remove the secrets
          file:
            path: "{{ hotc_folder.path }}"
            state: absent
