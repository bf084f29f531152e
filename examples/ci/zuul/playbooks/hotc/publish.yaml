- name: Write the preview for people
  copy:
    content: "{{ hotc_run.stdout }}"
    dest: "{{ hotc_folder.path }}/preview.md"
    mode: "0644"

- name: Keep both forms with the logs
  fetch:
    src: "{{ hotc_folder.path }}/{{ item }}"
    dest: "{{ zuul.executor.log_root }}/"
    flat: true
  loop: [preview.md, preview.json]

# Zuul adds a warning to its comment on the change. Gerrit takes 16 kB, so of a long preview that is only the top.
- name: Record them as artifacts, and show the preview on the change
  zuul_return:
    data:
      zuul:
        warnings:
          - "{{ hotc_run.stdout if hotc_run.stdout | length < 8000 else hotc_run.stdout.split('####')[0] + 'The rest is in the artifact Preview.' }}"
        artifacts:
          - {name: Preview, url: preview.md, metadata: {type: hotc_preview_text}}
          - {name: Preview for apply, url: preview.json, metadata: {type: hotc_preview}}

- name: Fail if the preview did
  assert:
    that: hotc_run.rc == 0
    quiet: true
