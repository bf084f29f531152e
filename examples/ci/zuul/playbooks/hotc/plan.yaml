- hosts: all
  gather_facts: false
  tasks:
    - import_tasks: install.yaml

    - name: Check the project, and build the plan
      command:
        argv: "{{ [hotc_folder.path + '/hotc', 'build'] + item }}"
        chdir: "{{ zuul.project.src_dir }}"
      loop:
        - []
        - [--stack, "{{ hotc_stack }}", --backend, "{{ hotc_backend }}", -o, "{{ hotc_folder.path }}/plan.json"]

    - name: Keep the plan with the logs
      fetch:
        src: "{{ hotc_folder.path }}/plan.json"
        dest: "{{ zuul.executor.log_root }}/"
        flat: true

    - name: Record it as an artifact
      zuul_return:
        data:
          zuul:
            artifacts:
              - {name: Plan, url: plan.json, metadata: {type: hotc_plan}}
